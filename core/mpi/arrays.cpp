#include "mpi/arrays.hpp"

#include <ferry/cpp/resources.hpp>

#include "toolkit/batch.hpp"

namespace ferry::mpi {
namespace {

using toolkit::refuse;

bool is_empty(const Array &array) {
  return array.count == 0 || array.size == 0;
}

// Whether `other` starts between the first element of `array` and its last.
bool starts_within(const Array &other, const Array &array) {
  const int64_t elements = array.size + ((array.count - 1) * array.distance);
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(other.data) - reinterpret_cast<uintptr_t>(array.data);
  return offset < static_cast<uintptr_t>(elements * array.width * array.real_bytes);
}

bool overlap(const Array &one, const Array &other) {
  return !is_empty(one) && !is_empty(other) &&
         (starts_within(one, other) || starts_within(other, one));
}

}  // namespace

void check_array(const Array &array) {
  toolkit::check_batch(array.count);
  if (is_empty(array)) return;
  toolkit::require(static_cast<const char *>(array.data), array.name);
  if (reinterpret_cast<uintptr_t>(array.data) % array.real_bytes != 0) {
    refuse("{} is at {}. Pass an array aligned to {} bytes.", array.name, array.data,
           array.real_bytes);
  }
  if (array.count == 1) return;
  if (array.distance < array.size) {
    refuse("the distance between the fields of {} is {}. Give at least {}.", array.name,
           array.distance, array.size);
  }
  if (array.distance > ((INT64_MAX / 16) - array.size) / (array.count - 1)) {
    refuse(
        "count is {} and the distance between the fields of {} is {}, which no memory holds. Check "
        "both.",
        array.count, array.name, array.distance);
  }
}

void check_apart(const Array &one, const Array &other) {
  if (overlap(one, other)) refuse("{} and {} overlap. Pass separate arrays.", one.name, other.name);
}

void check_apart_or_same(const Array &input, const Array &output) {
  const bool is_same =
      input.data == output.data && (input.count == 1 || input.distance == output.distance);
  if (is_same || !overlap(input, output)) return;
  refuse("{} and {} overlap. Pass separate arrays, or one array with equal distances.", input.name,
         output.name);
}

void FreeAfter::operator()(std::byte *block) const {
  if (stream == nullptr || ferry_free_async(block, stream) != FERRY_SUCCESS) ferry_free(block);
}

Block allocate(int64_t bytes, ferry_memtype type, int32_t device, ferry_stream *stream) {
  void *block = nullptr;
  check(ferry_malloc_on(&block, bytes, type, device));
  return {static_cast<std::byte *>(block), {stream}};
}

ferry_memtype memtype_of(const void *pointer) {
  ferry_memtype type = FERRY_MEMORY_HOST;
  check(ferry_memtype_of(pointer, &type));
  return type;
}

}  // namespace ferry::mpi
