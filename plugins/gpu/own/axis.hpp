// The passes that transform a line of one length.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "gpu/own/tuning.hpp"

namespace ferry::gpu::own {

// Empty if the kernel takes this length, and otherwise the reason.
std::string why_not_a_length(int64_t n);

// The fewest passes, and then the smallest first radix, which is the largest. There are never more
// than three. With `prefers_small`, a way that suits the lean kernel comes before any other. Empty
// if there is none.
std::vector<size_t> radices_of(int64_t n, bool prefers_small);

struct Axis {
  // Appends its twiddles to `table`, which the axes of a plan share.
  template <class Real>
  static Axis make(int64_t n, const Tuning &tuning, std::vector<Complex<Real>> &table);

  int32_t n = 0;
  int32_t pitch = 0;              // complex values that a line takes in a tile
  std::vector<RadixPass> passes;  // one to three, from the sparse side to the dense side
  int64_t twiddle_count = 0;
  bool is_lean = false;
  std::array<Geometry, 3> geometries{};  // by the rows of sums that a line has
};

}  // namespace ferry::gpu::own
