// The bound on a cache of plans, by their number and by their bytes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "toolkit/lru.hpp"

namespace ferry::toolkit {

// About the most that an FFT plan holds. A prime length needs a chirp, and a filter twice as long.
template <class Lengths>
int64_t fft_table_bytes(const Lengths &n) {
  int64_t bytes = 0;
  for (const int64_t length : n) bytes += 64 * length;
  return bytes;
}

// Takes the plans that are not kept from an Lru of pointers. Those kept take at most 64 MiB, or
// four times the largest of them, since a run alternates between a few plans of any size.
template <class Cache>
auto take_surplus(Cache &plans, size_t most) {
  size_t kept = 0;
  int64_t total = 0;
  int64_t largest = 0;
  for (const auto &entry : plans.newest_first()) {
    const int64_t bytes = entry.value->table_bytes();
    total += bytes;
    largest = std::max(largest, bytes);
    if (kept == most || total > std::max(int64_t{64} << 20, 4 * largest)) break;
    ++kept;
  }
  return plans.take_beyond(kept);
}

}  // namespace ferry::toolkit
