// A plan's table in device memory.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gpu/capture.hpp"

namespace ferry::gpu {

struct ReleaseTable {
  void operator()(void *block) const {
    const BesideCapture beside;
    if (life && !life->is_over()) clean_up([&] { vendor::release(block, FERRY_MEMORY_DEVICE); });
  }

  std::optional<Life> life;
};

template <class T>
using DeviceTable = std::unique_ptr<T, ReleaseTable>;

// A plan may be made in a call, while the caller captures some stream. So the copy has a stream of
// its own.
template <class T>
DeviceTable<T> upload(const std::vector<T> &values) {
  const size_t bytes = values.size() * sizeof(T);
  const BesideCapture beside;
  const ReleaseTable release{Life()};
  DeviceTable<T> table(
      static_cast<T *>(with_room([&] { return vendor::allocate(bytes, FERRY_MEMORY_DEVICE); })),
      release);
  const auto destroy = [](vendor::Stream made) { clean_up([&] { vendor::destroy_stream(made); }); };
  const std::unique_ptr<void, decltype(destroy)> stream(vendor::create_stream(), destroy);
  vendor::copy(table.get(), values.data(), bytes, stream.get());
  // The values are about to go, and the table may be used on any stream.
  vendor::synchronize_stream(stream.get());
  return table;
}

}  // namespace ferry::gpu
