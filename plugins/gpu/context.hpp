// What the parts of the GPU implementation share.
#pragma once

#include <unistd.h>

#include <array>
#include <memory>

#include "gpu/life.hpp"
#include "gpu/vendor.hpp"
#include "toolkit/entry.hpp"

namespace ferry::gpu {

using toolkit::Failure;

// The table's stream object. Null is the default stream.
struct Stream {
  vendor::Stream handle;
  bool is_ours;
  Life life{};
};

inline vendor::Stream handle_of(void *stream) {
  if (stream == nullptr) return nullptr;
  const Stream &known = *static_cast<Stream *>(stream);
  if (!known.life.was_over()) return known.handle;
  throw Failure(
      FERRY_INVALID_ARGUMENT,
      "the device has been reset since the stream was made. Destroy the stream, and make another.");
}

// An entry takes all that it needs before it queues a write to its output, because the core tries
// again when memory runs out.
template <class T>
struct Scratch : toolkit::PoolScratch<T> {
  Scratch(size_t values, void *stream)
      : toolkit::PoolScratch<T>(services(), values, FERRY_MEMORY_DEVICE, stream) {}
};

// If memory runs out, has idle blocks and plans released, and tries once more.
template <class Make>
auto with_room(const Make &make) {
  try {
    return make();
  } catch (const Failure &failure) {
    if (failure.status() != FERRY_OUT_OF_MEMORY) throw;
  }
  if (const ferry_status status = services().release_idle_memory(); status != FERRY_SUCCESS)
    throw Failure(status);
  return make();
}

// The vendors' FFTs have general codes of failure, which a full device also gives. This tells which
// it is. It throws if the device has failed altogether.
inline bool is_nearly_full() {
  ferry_device_info info{};
  vendor::describe_device(info);
  return info.free_bytes < (uint64_t{512} << 20U);
}

// After a kernel's fault, CUDA fails every call. The core then gives one warning.
inline bool has_failed_for_good() noexcept {
  try {
    vendor::destroy_event(vendor::create_event());
  } catch (const std::exception &error) {
    const auto *const failure = dynamic_cast<const Failure *>(&error);
    return failure != nullptr && failure->status() == FERRY_FAILURE;
  }
  return false;
}

// For destructors, which can only log a failure.
template <class Body>
void clean_up(const Body &body) noexcept {
  try {
    body();
  } catch (const std::exception &error) {
    if (!has_failed_for_good()) services().log(FERRY_LOG_ERROR, error.what());
  }
}

// For a probe's messages.
inline std::string node_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace ferry::gpu
