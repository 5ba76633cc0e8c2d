// Transforms every line along one axis of a strided array, W lines at a time. Lines that lie side
// by side are read and written where they are; others go through a buffer. Lanes never mix, so a
// line's result does not depend on its neighbours.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "host/line_fft.hpp"
#include "host/team.hpp"

namespace ferry::host {

// One of the other axes. Strides are in reals.
struct Loop {
  int64_t extent;
  ptrdiff_t from_stride;
  ptrdiff_t to_stride;
};
using Loops = std::array<Loop, 3>;

// The LineFft that a pass needs. Passes over one length can share it. An even real line is a
// complex line of half the length: its even points are the real parts.
template <class Real>
std::shared_ptr<const LineFft<Real>> make_axis_fft(const Kernels<Real> &kernels, size_t n,
                                                   bool real) {
  return std::make_shared<LineFft<Real>>(kernels, real && n % 2 == 0 ? n / 2 : n);
}

template <class Real>
class AxisPass {
 public:
  struct Setup {
    size_t n;
    bool real;  // forward reads n reals and writes n / 2 + 1 complex values; backward the reverse
    Direction direction;
    ptrdiff_t from_stride;
    ptrdiff_t to_stride;
  };

  AxisPass(const Kernels<Real> &kernels, std::shared_ptr<const LineFft<Real>> fft,
           const Setup &setup);

  // In reals.
  [[nodiscard]] size_t work_size() const { return buffer_size() + fft_->work_size(); }

  void run(const Member &member, const Real *from, Real *to, Loops loops, Real *work) const;

 private:
  template <class Number>
  using Lines = std::array<Number *, most_lanes>;

  [[nodiscard]] size_t buffer_size() const {
    return (fft_->length() + 1) * kernels_.element_size();
  }

  void complex_lines(const Lines<const Real> &from, const Lines<Real> &to, Real *work) const;
  void real_to_complex(const Lines<const Real> &from, const Lines<Real> &to, Real *work) const;
  void complex_to_real(const Lines<const Real> &from, const Lines<Real> &to, Real *work) const;
  void transform_buffer(Real *work) const;

  const Kernels<Real> &kernels_;
  std::shared_ptr<const LineFft<Real>> fft_;
  Setup setup_;
  Offsets from_buffer_;
  Offsets to_buffer_;
  Offsets from_array_;  // empty if lines cannot lie side by side
  Offsets to_array_;
  std::vector<Real> fold_factors_;  // for a real pass of even length
};

}  // namespace ferry::host
