#include "memory/location.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"

namespace ferry::core {
namespace {

// The kernel reads a byte, and gives an error where the process would get a signal.
bool host_can_read(const void *pointer) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  const bool is_read = write(ends[1], pointer, 1) == 1;
  close(ends[0]), close(ends[1]);
  return is_read;
}

const ferry_memory_group *memory_for(const ferry_stream &stream) {
  return (stream == no_device ? runtime().host : runtime().table).memory;
}

}  // namespace

void check_memtype(ferry_memtype type) {
  if (type < FERRY_MEMORY_HOST || type > FERRY_MEMORY_UNIFIED) {
    refuse("the memory type is {}. Use FERRY_MEMORY_HOST, _PINNED, _DEVICE or _UNIFIED.", type);
  }
}

Location locate(const void *pointer) {
  check_not_forked();
  Location location;
  const ferry_memory_group *memory = runtime().table.memory;
  if (pointer == nullptr) return location;
  try {
    invoke(memory, &ferry_memory_group::locate, pointer, &location.type, &location.device);
  } catch (const Error &error) {
    if (!is_lost_after(chosen_device(), error)) throw;
    // Pinned is the careful guess: work that was lost may have been meant to fill it.
    return {host_can_read(pointer) ? FERRY_MEMORY_PINNED : FERRY_MEMORY_DEVICE, chosen_device()};
  }
  return location;
}

void check_device(const Location &location, const char *name, int32_t device, const char *owner) {
  if (location.type == FERRY_MEMORY_DEVICE && location.device != device) {
    refuse("{} is on device {}, but {} is on device {}. Make both on one device.", name,
           location.device, owner, device);
  }
}

void copy(void *to, const void *from, size_t bytes, const ferry_stream &stream) {
  invoke(memory_for(stream), &ferry_memory_group::copy, to, from, bytes, stream.object);
}

void fill(void *to, int32_t value, size_t bytes, const ferry_stream &stream) {
  invoke(memory_for(stream), &ferry_memory_group::fill, to, value, bytes, stream.object);
}

}  // namespace ferry::core
