// Mirrored buffers, and the entry points of ferry/mirror.h.
#include <cstring>
#include <memory>
#include <mutex>
#include <shared_mutex>

#include "memory/location.hpp"
#include "memory/pool.hpp"
#include "runtime/device.hpp"
#include "runtime/range.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/fork.hpp"
#include "toolkit/struct_size.hpp"

using namespace ferry::core;

namespace {

struct FreeBlock {
  void operator()(std::byte *block) const {
    clean_up("freeing a mirrored buffer", -1, [&] { pool::free(block); });
  }
};
using Block = std::unique_ptr<std::byte, FreeBlock>;

struct Storage {
  Storage(size_t bytes, int32_t device) : capacity(bytes) {
    const auto allocate = [&](ferry_memtype type) {
      return Block(static_cast<std::byte *>(pool::allocate(bytes, type, device)));
    };
    const bool is_one_block = !runtime().has_devices || runtime().settings.unified;
    host = allocate(is_one_block ? FERRY_MEMORY_UNIFIED : FERRY_MEMORY_PINNED);
    if (!is_one_block) separate = allocate(FERRY_MEMORY_DEVICE);
  }

  [[nodiscard]] std::byte *on_device() const { return (separate ? separate : host).get(); }

  Block host;
  Block separate;   // null if the host side serves the device too
  size_t capacity;  // last, so that it never promises more than the blocks hold
};

}  // namespace

struct ferry_mirror {
  explicit ferry_mirror(size_t size)
      : device(chosen_device()), bytes(size), storage(size, device) {}

  void resize(size_t size) {
    const std::lock_guard lock(mutex.get());
    if (size > storage.capacity) {
      const DeviceScope scope(device);
      Storage larger(size, device);
      synchronize_device();
      std::memcpy(larger.host.get(), storage.host.get(), bytes);
      if (storage.separate && bytes > 0) {
        const ferry_stream queue = stream_or_default(nullptr, device);
        copy(larger.on_device(), storage.on_device(), bytes, queue);
        synchronize(queue);
      }
      storage = std::move(larger);
    }
    bytes = size;
  }

  void transfer(bool upward, size_t offset, size_t length, const ferry_stream *stream) {
    const std::shared_lock lock(mutex.get());
    if (offset > bytes || length > bytes - offset) {
      refuse(
          "{} bytes from offset {} pass the end of a buffer of {}. Resize it first, or copy less.",
          length, offset, bytes);
    }
    const ferry_stream queue = stream_on(stream, device, "the buffer");
    const DeviceScope scope(device);
    if (storage.separate && length > 0) {
      std::byte *const host_side = storage.host.get() + offset;
      std::byte *const device_side = storage.on_device() + offset;
      copy(upward ? device_side : host_side, upward ? host_side : device_side, length, queue);
    }
    if (stream == nullptr) synchronize(queue);
  }

  ferry::toolkit::RenewedInChild<std::shared_mutex> mutex;
  int32_t device;
  size_t bytes;
  Storage storage;
};

ferry_status ferry_mirror_create(size_t bytes, ferry_mirror **mirror) {
  return guarded(__func__, [&] {
    require(mirror, "mirror") = nullptr;
    *mirror = new ferry_mirror(bytes);
  });
}

void ferry_mirror_destroy(ferry_mirror *mirror) {
  if (mirror == nullptr) return;
  clean_up(__func__, mirror->device, synchronize_device);
  delete mirror;
}

ferry_status ferry_mirror_describe(ferry_mirror *mirror, ferry_mirror_info *info) {
  return guarded(__func__, [&] {
    const std::shared_lock lock(require(mirror, "mirror").mutex.get());
    ferry::toolkit::write_output({.struct_size = 0,
                                  .bytes = mirror->bytes,
                                  .capacity = mirror->storage.capacity,
                                  .host = mirror->storage.host.get(),
                                  .device = mirror->storage.on_device()},
                                 info, "info");
  });
}

ferry_status ferry_mirror_resize(ferry_mirror *mirror, size_t bytes) {
  return guarded(__func__, [&] { require(mirror, "mirror").resize(bytes); });
}

ferry_status ferry_mirror_upload(ferry_mirror *mirror, size_t offset, size_t bytes,
                                 ferry_stream *stream) {
  const Range range(__func__);
  return guarded(__func__,
                 [&] { require(mirror, "mirror").transfer(true, offset, bytes, stream); });
}

ferry_status ferry_mirror_download(ferry_mirror *mirror, size_t offset, size_t bytes,
                                   ferry_stream *stream) {
  const Range range(__func__);
  return guarded(__func__,
                 [&] { require(mirror, "mirror").transfer(false, offset, bytes, stream); });
}
