#include "layers/mpi/wire/block.hpp"

#include <ferry/cpp/resources.hpp>

namespace ferry::mpi {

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
