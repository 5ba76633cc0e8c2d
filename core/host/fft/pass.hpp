// One step of an FFT: it transforms every line along one axis of a strided array. There are three
// ways to fill the lanes, and fft/plan.cpp chooses one for each axis. In each, a line's result does
// not depend on its neighbours.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "host/simd/kernels.hpp"
#include "host/team.hpp"
#include "toolkit/direction.hpp"

namespace ferry::host {

using toolkit::Direction;

// One of the other axes, or the batch. Strides are in reals.
struct Loop {
  int64_t extent;
  ptrdiff_t from_stride;
  ptrdiff_t to_stride;
};
using Loops = std::array<Loop, 3>;

inline int64_t lines_in(const Loops &loops) {
  return loops[0].extent * loops[1].extent * loops[2].extent;
}

// Steps through the lines in order, without dividing.
class LineCursor {
 public:
  LineCursor(const Loops &loops, int64_t line) : loops_(loops) {
    for (size_t i = 0; i < loops.size(); ++i) {
      position[i] = line % loops[i].extent;
      line /= loops[i].extent;
      from += position[i] * loops[i].from_stride;
      to += position[i] * loops[i].to_stride;
    }
  }

  void advance() {
    for (size_t i = 0; i < loops_.size(); ++i) {
      const bool wraps = ++position[i] == loops_[i].extent;
      const int64_t step = wraps ? 1 - std::exchange(position[i], 0) : 1;
      from += step * loops_[i].from_stride;
      to += step * loops_[i].to_stride;
      if (!wraps) return;
    }
  }

  ptrdiff_t from = 0;
  ptrdiff_t to = 0;
  std::array<int64_t, 3> position{};

 private:
  Loops loops_;
};

// Where each lane's line starts.
template <class Number>
using Lines = std::array<Number *, most_lanes>;

struct Axis {
  size_t n;
  bool real;  // forward reads n reals and writes n / 2 + 1 complex values; backward the reverse

  // An even real line is a complex line of half the length: its even points are the real parts.
  [[nodiscard]] bool is_folded() const { return real && n % 2 == 0; }
  [[nodiscard]] size_t complex_length() const { return is_folded() ? n / 2 : n; }
};

// Along the axis, in reals.
struct PassStrides {
  ptrdiff_t from;
  ptrdiff_t to;
};

struct PassNeeds {
  Stage stage;
  size_t shared = 0;  // reals of scratch for the whole team
};

template <class Real>
class AxisPass {
 public:
  AxisPass() = default;
  AxisPass(const AxisPass &) = delete;
  AxisPass &operator=(const AxisPass &) = delete;
  virtual ~AxisPass() = default;

  // The loops come in the order of their strides, shortest first.
  [[nodiscard]] virtual PassNeeds needs(const Loops &loops, int threads) const = 0;

  // `shared` is null if `needs` asked for none. `from` may be `to`.
  virtual void run(const Member &member, const Real *from, Real *to, const Loops &loops,
                   Real *shared, Real *own) const = 0;
};

// Forward, then backward. The two share their tables.
template <class Real>
using AxisPasses = std::array<std::unique_ptr<const AxisPass<Real>>, 2>;
using StridesEachWay = std::array<PassStrides, 2>;

// A line in each lane.
template <class Real>
AxisPasses<Real> make_lane_passes(const Kernels<Real> &kernels, const Axis &axis,
                                  const StridesEachWay &strides);

// Many lines in each lane, for a length of at most largest_radix.
template <class Real>
AxisPasses<Real> make_short_passes(const Kernels<Real> &kernels, const Axis &axis,
                                   const StridesEachWay &strides);

// One line in all the lanes.
template <class Real>
AxisPasses<Real> make_long_passes(const Kernels<Real> &kernels, const Axis &axis,
                                  const StridesEachWay &strides);

template <template <class> class Kind, class Real, class... Shared>
AxisPasses<Real> each_way(const StridesEachWay &strides, const Shared &...shared) {
  return {std::make_unique<Kind<Real>>(shared..., Direction::forward, strides[0]),
          std::make_unique<Kind<Real>>(shared..., Direction::backward, strides[1])};
}

}  // namespace ferry::host
