// For values that the ranks compare, and that are too long to send.
#pragma once

#include <cstdint>
#include <span>

namespace ferry::mpi {

// It is never negative. Continue an earlier one by passing it as `start`.
template <class T, size_t extent>
int64_t checksum(std::span<T, extent> values, int64_t start = 1) {
  auto sum = static_cast<uint64_t>(start);
  for (const std::byte byte : std::as_bytes(values))
    sum = (sum ^ static_cast<uint64_t>(byte)) * 0x100000001b3U;
  return static_cast<int64_t>(sum / 2);
}

}  // namespace ferry::mpi
