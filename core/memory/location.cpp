#include "memory/location.hpp"

#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"

namespace ferry::core {

void check_memtype(ferry_memtype type) {
  if (type < FERRY_MEMORY_HOST || type > FERRY_MEMORY_UNIFIED) {
    refuse("the memory type is {}. Use FERRY_MEMORY_HOST, _PINNED, _DEVICE or _UNIFIED.", type);
  }
}

Location locate(const void *pointer) {
  check_not_forked();
  Location location;
  const ferry_memory_group *memory = runtime().table.memory;
  if (pointer != nullptr) {
    invoke(memory, &ferry_memory_group::locate, pointer, &location.type, &location.device);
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
  invoke(runtime().table.memory, &ferry_memory_group::copy, to, from, bytes, stream.object);
}

void fill(void *to, int32_t value, size_t bytes, const ferry_stream &stream) {
  invoke(runtime().table.memory, &ferry_memory_group::fill, to, value, bytes, stream.object);
}

}  // namespace ferry::core
