// The transform of one long complex line, which fills the lanes and a team by itself.
#pragma once

#include <memory>

#include "host/fft/pass.hpp"

namespace ferry::host {

// Complex values that are `stride` reals apart.
template <class Number>
struct Line {
  Number *data;
  ptrdiff_t stride = 2;

  [[nodiscard]] Number *at(int64_t index) const { return data + (index * stride); }
};

template <class Real>
class LongLine {
 public:
  LongLine() = default;
  LongLine(const LongLine &) = delete;
  LongLine &operator=(const LongLine &) = delete;
  virtual ~LongLine() = default;

  [[nodiscard]] virtual PassNeeds needs() const = 0;

  // The team reads all of `from` before it writes `to`, so the two may be the same memory.
  virtual void run(const Member &member, Direction direction, const Line<const Real> &from,
                   const Line<Real> &to, Real *shared, Real *own) const = 0;
};

template <class Real>
std::shared_ptr<const LongLine<Real>> make_long_line(const Kernels<Real> &kernels, size_t n);

// Room for this many complex values, such that what follows it is aligned for any kernel.
constexpr size_t room_for(size_t values) {
  return (values + most_lanes - 1) / most_lanes * 2 * most_lanes;
}

}  // namespace ferry::host
