// The vendor's FFT between a signal with any strides and a *box*: a packed, aligned spectrum.
//
// The vendor sees only packed and aligned arrays. A signal that is anything else is copied, which
// also keeps rocFFT out of the gaps between its elements.
#pragma once

#include <array>

#include "gpu/kernels.hpp"
#include "gpu/vendor.hpp"

namespace ferry::gpu {

using Extents = std::array<int64_t, 3>;

enum class Axes : uint8_t { all, x_and_y };

template <class Real>
class DenseFft {
 public:
  // Declines with FERRY_UNSUPPORTED a shape that leaves the vendor nothing to transform along x.
  // For x_and_y, a real plane has an even number of points, so that each is aligned as a complex
  // value is.
  DenseFft(const Extents &n, bool real, Axes axes = Axes::all);

  [[nodiscard]] int64_t signal_width() const { return real_ ? 1 : 2; }
  [[nodiscard]] Strides packed_signal() const;
  [[nodiscard]] Strides box() const;

  // Whether a spectrum can serve as the box.
  [[nodiscard]] bool is_box(const Real *spectrum, const Strides &strides, int64_t count) const;

  // Copies a spectrum. Into a box that backward will take, `hermitian` must be set.
  void copy_spectrum(const Real *from, const Strides &from_strides, Real *to,
                     const Strides &to_strides, int64_t count, bool hermitian, void *stream) const;

  void forward(const Real *signal, const Strides &strides, Real *box, int64_t count,
               void *stream) const;

  // A real transform's box must be Hermitian, and is destroyed.
  void backward(const Real *box, Real *signal, const Strides &strides, int64_t count,
                void *stream) const;

 private:
  [[nodiscard]] vendor::FftShape shape(bool forward, int64_t count) const;
  // The vendor's transform between packed arrays, in one call or else by lines.
  void transform(bool forward, const Real *from, Real *to, int64_t count, void *stream,
                 bool is_repeatable = true) const;
  void transform_by_lines(bool forward, const Real *from, Real *to, int64_t count,
                          void *stream) const;
  void copy_signal(const Real *from, const Strides &from_strides, Real *to,
                   const Strides &to_strides, int64_t count, void *stream) const;

  Extents n_;
  bool real_;
  int64_t row_;  // complex values along x in the box
  Axes axes_;
};

}  // namespace ferry::gpu
