// The entry points of ferry/memory.h.
#include "memory/location.hpp"
#include "memory/pool.hpp"
#include "memory/size_class.hpp"
#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/range.hpp"
#include "runtime/runtime.hpp"

using namespace ferry::core;

namespace {

void check_length(size_t bytes) {
  if (bytes > largest_block) {
    refuse(
        "{} bytes is past the limit of 2^48. Check the size for a negative or overflowing value.",
        bytes);
  }
}

// Without a stream, the memory decides which device does the work.
template <class Queue>
void transfer(const void *to, const void *from, ferry_stream *stream, const Queue &enqueue) {
  const Location target = locate(to);
  const Location source = locate(from);
  const Location &leader = target.host_reaches() ? source : target;
  const ferry_stream queue =
      stream_or_default(stream, leader.host_reaches() ? chosen_device() : leader.device);
  const char *owner = stream != nullptr ? "the stream" : "`to`";
  check_device(target, "`to`", queue.device, owner);
  check_device(source, "`from`", queue.device, owner);
  const auto on_device = [&] {
    const DeviceScope scope(queue.device);
    enqueue(queue);
    if (stream == nullptr || target.is_pageable() || source.is_pageable()) synchronize(queue);
  };
  const bool suits_host = runtime().has_devices && stream == nullptr && !target.device_reaches() &&
                          !source.device_reaches();
  if ((!suits_host || may_have_work(queue.device)) && unless_lost(queue.device, on_device)) return;
  if (!suits_host) throw_loss(queue.device);
  enqueue(no_device);
}

}  // namespace

ferry_status ferry_malloc(void **block, size_t bytes, ferry_memtype type) {
  return guarded(__func__, [&] {
    require(block, "block") = nullptr;
    check_memtype(type);
    *block = pool::allocate(bytes, type, type == FERRY_MEMORY_HOST ? 0 : chosen_device());
  });
}

ferry_status ferry_malloc_on(void **block, size_t bytes, ferry_memtype type, int32_t device) {
  return guarded(__func__, [&] {
    require(block, "block") = nullptr;
    check_memtype(type);
    if (device != FERRY_DEVICE_CURRENT) check_device_exists(device, "device");
    if (type == FERRY_MEMORY_HOST) device = 0;
    *block =
        pool::allocate(bytes, type, device != FERRY_DEVICE_CURRENT ? device : current_device());
  });
}

ferry_status ferry_free(void *block) {
  return guarded(__func__, [&] {
    if (block != nullptr) pool::free(block);
  });
}

ferry_status ferry_free_async(void *block, ferry_stream *stream) {
  return guarded(__func__, [&] {
    if (block != nullptr) pool::free_after(block, stream);
  });
}

ferry_status ferry_free_sync(void *block) {
  return guarded(__func__, [&] {
    if (block != nullptr) pool::free_when_idle(block);
  });
}

ferry_status ferry_memcpy(void *to, const void *from, size_t bytes, ferry_stream *stream) {
  return guarded(__func__, [&] {
    runtime();
    if (bytes == 0) return;
    check_length(bytes);
    if (to == nullptr || from == nullptr) {
      refuse("`{}` is null. Pass a valid pointer.", to == nullptr ? "to" : "from");
    }
    if (to != from && ferry::toolkit::overlap(to, bytes, from, bytes)) {
      refuse("the {} bytes at {} and at {} overlap. Copy through a third block.", bytes, to, from);
    }
    const Range range("ferry_memcpy");
    transfer(to, from, stream, [&](const ferry_stream &queue) {
      if (to != from) copy(to, from, bytes, queue);
    });
  });
}

ferry_status ferry_memset(void *to, int32_t value, size_t bytes, ferry_stream *stream) {
  return guarded(__func__, [&] {
    runtime();
    if (bytes == 0) return;
    check_length(bytes);
    if (to == nullptr) refuse("`to` is null. Pass a valid pointer.");
    transfer(to, to, stream, [&](const ferry_stream &queue) { fill(to, value, bytes, queue); });
  });
}

ferry_status ferry_memtype_of(const void *pointer, ferry_memtype *type) {
  return guarded(__func__, [&] { require(type, "type") = locate(pointer).type; });
}
