// A plan's table in device memory.
#pragma once

#include <memory>
#include <vector>

#include "gpu/context.hpp"

namespace ferry::gpu {

struct ReleaseTable {
  void operator()(void *block) const {
    clean_up([&] { vendor::release(block, FERRY_MEMORY_DEVICE); });
  }
};

template <class T>
using DeviceTable = std::unique_ptr<T, ReleaseTable>;

template <class T>
DeviceTable<T> upload(const std::vector<T> &values) {
  const size_t bytes = values.size() * sizeof(T);
  DeviceTable<T> table(
      static_cast<T *>(with_room([&] { return vendor::allocate(bytes, FERRY_MEMORY_DEVICE); })));
  vendor::copy(table.get(), values.data(), bytes, nullptr);
  // The values are about to go, and the table may be used on any stream.
  vendor::synchronize_stream(nullptr);
  return table;
}

}  // namespace ferry::gpu
