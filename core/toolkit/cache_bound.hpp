// The bound on a cache of plans, by their number and by their bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

namespace ferry::toolkit {

// About the most that an FFT plan holds. A prime length needs a chirp, and a filter twice as long.
template <class Lengths>
int64_t fft_table_bytes(const Lengths &n) {
  int64_t bytes = 0;
  for (const int64_t length : n) bytes += 64 * length;
  return bytes;
}

// The first of `plans`, which are newest first, that is not kept. Those kept take at most 64 MiB,
// or four times the largest of them, since a run alternates between a few plans of any size.
template <class Plans, class BytesOf>
auto end_of_kept(Plans &plans, size_t most, const BytesOf &bytes_of) {
  size_t count = 0;
  int64_t total = 0;
  int64_t largest = 0;
  return std::ranges::find_if(plans, [&](const auto &plan) {
    const int64_t bytes = std::invoke(bytes_of, plan);
    total += bytes;
    largest = std::max(largest, bytes);
    return ++count > most || total > std::max(int64_t{64} << 20, 4 * largest);
  });
}

}  // namespace ferry::toolkit
