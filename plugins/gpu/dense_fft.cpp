#include "gpu/dense_fft.hpp"

#include <type_traits>
#include <utility>

#include "gpu/context.hpp"
#include "gpu/plan_cache.hpp"

namespace ferry::gpu {
namespace {

bool is_laid_out(const void *array, const Strides &given, const Strides &packed, const Extents &n,
                 int64_t count) {
  return reinterpret_cast<uintptr_t>(array) % 16 == 0 && (n[0] == 1 || given.x == packed.x) &&
         (n[1] == 1 || given.y == packed.y) && (n[2] == 1 || given.z == packed.z) &&
         (count == 1 || given.field == packed.field);
}

}  // namespace

template <class Real>
DenseFft<Real>::DenseFft(const Extents &n, bool real, Axes axes)
    : n_(n), real_(real), row_(real ? (n[0] / 2) + 1 : n[0]), axes_(axes) {
  if (n[0] == 1 && (real || n[1] * n[2] == 1)) {
    throw Failure(FERRY_UNSUPPORTED, "the vendor's FFT is not given a first axis of one point");
  }
  if (const vendor::FftShape one = shape(true, 1);
      vendor::largest_batch(one) == 0 && !vendor::needs_real_lines(one)) {
    throw Failure(FERRY_UNSUPPORTED, "the vendor's FFT cannot launch its kernels on so many rows");
  }
}

// Each field is aligned as a complex value is.
template <class Real>
Strides DenseFft<Real>::packed_signal() const {
  const int64_t row = signal_width() * n_[0];
  return {.x = signal_width(),
          .y = row,
          .z = row * n_[1],
          .field = ((row * n_[1] * n_[2]) + 1) / 2 * 2};
}

template <class Real>
Strides DenseFft<Real>::box() const {
  return {.x = 2, .y = 2 * row_, .z = 2 * row_ * n_[1], .field = 2 * row_ * n_[1] * n_[2]};
}

template <class Real>
bool DenseFft<Real>::is_box(const Real *spectrum, const Strides &strides, int64_t count) const {
  return is_laid_out(spectrum, strides, box(), n_, count);
}

// Axes of one point are left out. The extents are always given, or the distances would be ignored.
template <class Real>
vendor::FftShape DenseFft<Real>::shape(bool forward, int64_t count) const {
  vendor::FftShape shape{};
  shape.is_single = std::is_same_v<Real, float>;
  if (real_)
    shape.type = forward ? vendor::FftType::real_to_complex : vendor::FftType::complex_to_real;
  const int64_t per_field = axes_ == Axes::all ? 1 : n_[2];
  for (int axis = axes_ == Axes::all ? 2 : 1; axis >= 0; --axis) {
    if (n_[axis] == 1) continue;
    shape.n[shape.rank] = shape.input_extents[shape.rank] = n_[axis];
    shape.output_extents[shape.rank++] = axis == 0 ? row_ : n_[axis];
  }
  shape.input_distance = packed_signal().field / signal_width() / per_field;
  shape.output_distance = box().field / 2 / per_field;
  shape.batch = count * per_field;
  if (!forward) {
    std::swap(shape.input_extents, shape.output_extents);
    std::swap(shape.input_distance, shape.output_distance);
  }
  return shape;
}

template <class Real>
void DenseFft<Real>::copy_spectrum(const Real *from, const Strides &from_strides, Real *to,
                                   const Strides &to_strides, int64_t count, bool hermitian,
                                   void *stream) const {
  vendor::launch(Restride<Real>{from, to, from_strides, to_strides, row_, n_[1], n_[2], 2,
                                real_ && hermitian ? n_[0] : 0},
                 count * row_ * n_[1] * n_[2], handle_of(stream));
}

template <class Real>
void DenseFft<Real>::copy_signal(const Real *from, const Strides &from_strides, Real *to,
                                 const Strides &to_strides, int64_t count, void *stream) const {
  vendor::launch(
      Restride<Real>{from, to, from_strides, to_strides, n_[0], n_[1], n_[2], signal_width(), 0},
      count * n_[0] * n_[1] * n_[2], handle_of(stream));
}

template <class Real>
void DenseFft<Real>::transform(bool forward, const Real *from, Real *to, int64_t count,
                               void *stream, bool is_repeatable) const {
  const vendor::FftShape whole = shape(forward, count);
  if (vendor::needs_real_lines(whole)) {
    transform_by_lines(forward, from, to, count, stream);
  } else {
    run_cached_fft(whole, forward, from, to, stream, is_repeatable);
  }
}

// Real lines along x, whose length is even, and a complex transform along the other axes. For that
// one the box is turned so that x is its slowest axis, which makes a packed batch of it.
template <class Real>
void DenseFft<Real>::transform_by_lines(bool forward, const Real *from, Real *to, int64_t count,
                                        void *stream) const {
  const int64_t plane = n_[1] * n_[2];
  const vendor::FftShape lines = DenseFft({n_[0], 1, 1}, true).shape(forward, count * plane);
  const int64_t depth = axes_ == Axes::all ? n_[2] : 1;
  const vendor::FftShape across =
      DenseFft({n_[1], depth, 1}, false).shape(forward, count * row_ * n_[2] / depth);
  const Strides turned{.x = 2 * plane, .y = 2, .z = 2 * n_[1], .field = box().field};
  const Scratch<Real> one(count * box().field, stream);
  const Scratch<Real> other(count * box().field, stream);
  if (forward) run_cached_fft(lines, true, from, one.data(), stream);
  copy_spectrum(forward ? one.data() : from, box(), other.data(), turned, count, false, stream);
  run_cached_fft(across, forward, other.data(), one.data(), stream);
  copy_spectrum(one.data(), turned, forward ? to : other.data(), box(), count, false, stream);
  if (!forward) run_cached_fft(lines, false, other.data(), to, stream);
}

template <class Real>
void DenseFft<Real>::forward(const Real *signal, const Strides &strides, Real *box, int64_t count,
                             void *stream) const {
  const bool is_safe = signal != box && (!real_ || vendor::keeps_real_input());
  if (is_safe && is_laid_out(signal, strides, packed_signal(), n_, count)) {
    transform(true, signal, box, count, stream);
    return;
  }
  const Scratch<Real> packed(count * packed_signal().field, stream);
  copy_signal(signal, strides, packed.data(), packed_signal(), count, stream);
  transform(true, packed.data(), box, count, stream, signal != box);
}

template <class Real>
void DenseFft<Real>::backward(const Real *box, Real *signal, const Strides &strides, int64_t count,
                              void *stream) const {
  // A batch of odd real fields has a gap after each, which must stay as it is.
  const bool has_gaps =
      count > 1 && signal_width() * n_[0] * n_[1] * n_[2] != packed_signal().field;
  if (signal != box && !has_gaps && is_laid_out(signal, strides, packed_signal(), n_, count)) {
    transform(false, box, signal, count, stream);
    return;
  }
  const Scratch<Real> packed(count * packed_signal().field, stream);
  transform(false, box, packed.data(), count, stream);
  copy_signal(packed.data(), packed_signal(), signal, strides, count, stream);
}

template class DenseFft<double>;
template class DenseFft<float>;

}  // namespace ferry::gpu
