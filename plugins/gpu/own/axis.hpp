// The passes that transform a line of one length.
#pragma once

#include <string>
#include <vector>

#include "gpu/own/program.hpp"

namespace ferry::gpu::own {

// Empty if the kernel takes this length, and otherwise the reason.
std::string why_not_a_length(int64_t n);

struct Axis {
  // Appends its twiddles to `table`, which the axes of a plan share.
  template <class Real>
  static Axis make(int64_t n, std::vector<Complex<Real>> &table);

  int32_t n = 0;
  int32_t pitch = 0;         // complex values that a line takes in a tile
  std::vector<Pass> passes;  // one to three, from the sparse side to the dense side
  int64_t twiddle_count = 0;
};

}  // namespace ferry::gpu::own
