// The choices that change the speed of ferry's own kernel. Only the radices change its results, and
// only in the last bits.
#pragma once

#include <optional>
#include <span>

#include "gpu/own/program.hpp"

namespace ferry::gpu::own {

// The tunings that race under FERRY_GPU_FFT=auto.
enum class Style : uint8_t {
  usual,
  small_radices,  // one more pass, where that lets the lean kernel take a length
  wide_tiles      // whole cache lines, and blocks of at least 128 threads
};

// How a launch is cut into blocks.
struct Geometry {
  int32_t threads = 0;
  int32_t lines = 0;  // an even number, so that a tile never parts a spinor
};

struct Tuning {
  // Reads the settings, and the limits of the current device.
  explicit Tuning(Style style);
  static void check_settings();

  // For lines that go through these passes, and take this much shared memory each.
  [[nodiscard]] Geometry geometry(std::span<const RadixPass> passes, size_t line_bytes,
                                  bool is_lean) const;

  bool prefers_small_radices;
  bool may_be_lean;
  bool is_wide;
  std::optional<int32_t> threads;  // in a block
  std::optional<int32_t> lines;    // in a tile, at most
  int32_t bands;                   // in one step of a batch
  int32_t wave;                    // the threads that run in step
  size_t shared_bytes;
};

}  // namespace ferry::gpu::own
