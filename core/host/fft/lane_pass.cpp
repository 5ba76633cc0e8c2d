// A pass that takes W lines at a time. Lines that lie side by side are read and written where they
// are; others go through a buffer.
#include "host/complex_value.hpp"
#include "host/fft/fold.hpp"
#include "host/fft/pass.hpp"
#include "host/line_fft.hpp"

namespace ferry::host {
namespace {

template <class Number>
bool side_by_side(const Lines<Number> &lines, size_t lanes) {
  for (size_t i = 1; i < lanes; ++i) {
    if (lines[i] - lines[0] != static_cast<ptrdiff_t>(2 * i)) return false;
  }
  return true;
}

template <class Real>
class LanePass final : public Pass<Real> {
 public:
  LanePass(const Kernels<Real> &kernels, std::shared_ptr<const LineFft<Real>> fft, const Axis &axis,
           Direction direction, const PassStrides &strides);

  [[nodiscard]] PassNeeds needs(const Loops &loops, int /*threads*/) const override {
    return {.stage = {groups(loops), buffer_size() + fft_->work_size()}};
  }

  void run(const Member &member, const Real *from, Real *to, const Loops &loops, Real *shared,
           Real *work) const override;

 private:
  [[nodiscard]] int64_t groups(const Loops &loops) const {
    return static_cast<int64_t>((lines_in(loops) + kernels_.lanes - 1) / kernels_.lanes);
  }
  [[nodiscard]] size_t buffer_size() const {
    return (fft_->length() + 1) * kernels_.element_size();
  }

  void complex_lines(const Lines<const Real> &from, const Lines<Real> &to, Real *work) const;
  void real_to_complex(const Lines<const Real> &from, const Lines<Real> &to, Real *work) const;
  void complex_to_real(const Lines<const Real> &from, const Lines<Real> &to, Real *work) const;
  void transform_buffer(Real *work) const;

  const Kernels<Real> &kernels_;
  std::shared_ptr<const LineFft<Real>> fft_;
  Axis axis_;
  Direction direction_;
  PassStrides strides_;
  Offsets from_buffer_;
  Offsets to_buffer_;
  Offsets from_array_;  // empty if lines cannot lie side by side
  Offsets to_array_;
  std::vector<Real> fold_factors_;
};

template <class Real>
LanePass<Real>::LanePass(const Kernels<Real> &kernels, std::shared_ptr<const LineFft<Real>> fft,
                         const Axis &axis, Direction direction, const PassStrides &strides)
    : kernels_(kernels),
      fft_(std::move(fft)),
      axis_(axis),
      direction_(direction),
      strides_(strides),
      from_buffer_(fft_->source_offsets(Strided{kernels.element_size()})),
      to_buffer_(fft_->sink_offsets(direction, Strided{kernels.element_size()})) {
  const auto leaves_room = [&](ptrdiff_t stride) {
    return !axis.real && std::cmp_greater_equal(stride, kernels.element_size());
  };
  if (leaves_room(strides.from)) {
    from_array_ = fft_->source_offsets(Strided{static_cast<size_t>(strides.from)});
  }
  if (leaves_room(strides.to)) {
    to_array_ = fft_->sink_offsets(direction, Strided{static_cast<size_t>(strides.to)});
  }
  if (axis.is_folded()) fold_factors_ = fold_factors<Real>(axis.n, direction);
}

template <class Real>
void LanePass<Real>::run(const Member &member, const Real *from, Real *to, const Loops &loops,
                         Real * /*shared*/, Real *work) const {
  const int64_t lines = lines_in(loops);
  const auto lanes = static_cast<int64_t>(kernels_.lanes);
  const Share share = member.share(groups(loops));
  LineCursor cursor(loops, share.begin * lanes);
  for (int64_t group = share.begin; group < share.end; ++group) {
    Lines<const Real> sources{};
    Lines<Real> sinks{};
    for (int64_t lane = 0; lane < lanes; ++lane) {
      sources[lane] = from + cursor.from;
      sinks[lane] = to + cursor.to;
      // Spare lanes repeat the last line.
      if ((group * lanes) + lane + 1 < lines) cursor.advance();
    }
    if (!axis_.real) {
      complex_lines(sources, sinks, work);
    } else if (direction_ == Direction::forward) {
      real_to_complex(sources, sinks, work);
    } else {
      complex_to_real(sources, sinks, work);
    }
  }
}

template <class Real>
void LanePass<Real>::complex_lines(const Lines<const Real> &from, const Lines<Real> &to,
                                   Real *work) const {
  const auto ahead = static_cast<ptrdiff_t>(2 * kernels_.element_size());
  Source<Real> source{.base = work, .offsets = from_buffer_.data(), .packing = interleaved};
  Sink<Real> sink{.base = work, .offsets = to_buffer_.data(), .packing = interleaved};
  if (!from_array_.empty() && side_by_side(from, kernels_.lanes)) {
    source = {
        .base = from[0], .offsets = from_array_.data(), .packing = interleaved, .ahead = ahead};
  } else {
    kernels_.pack(from.data(), strides_.from, work, axis_.n);
  }
  if (!to_array_.empty() && side_by_side(to, kernels_.lanes)) {
    sink = {.base = to[0], .offsets = to_array_.data(), .packing = interleaved, .ahead = ahead};
  }
  fft_->run(source, sink, work + buffer_size());
  if (sink.base == work) kernels_.unpack(work, to.data(), strides_.to, axis_.n);
}

template <class Real>
void LanePass<Real>::transform_buffer(Real *work) const {
  fft_->run({.base = work, .offsets = from_buffer_.data(), .packing = interleaved},
            {.base = work, .offsets = to_buffer_.data(), .packing = interleaved},
            work + buffer_size());
}

template <class Real>
void LanePass<Real>::real_to_complex(const Lines<const Real> &from, const Lines<Real> &to,
                                     Real *work) const {
  const bool even = axis_.is_folded();
  const size_t m = fft_->length();
  const size_t lanes = kernels_.lanes;
  const ptrdiff_t stride = strides_.from;
  if (even && stride == 1) {
    kernels_.pack(from.data(), 2, work, m);
  } else {
    for (size_t lane = 0; lane < lanes; ++lane) {
      const Real *const line = from[lane];
      for (size_t j = 0; j < m; ++j) {
        store_value(even ? ComplexValue<Real>{line[2 * j * stride], line[((2 * j) + 1) * stride]}
                         : ComplexValue<Real>{line[j * stride], 0},
                    work, (j * lanes) + lane);
      }
    }
  }
  transform_buffer(work);
  if (even) {
    std::copy_n(work, kernels_.element_size(), work + (m * kernels_.element_size()));
    kernels_.fold_real(work, fold_factors_.data(), m, 0.5);
  }
  kernels_.unpack(work, to.data(), strides_.to, (axis_.n / 2) + 1);
}

template <class Real>
void LanePass<Real>::complex_to_real(const Lines<const Real> &from, const Lines<Real> &to,
                                     Real *work) const {
  const bool even = axis_.is_folded();
  const size_t m = fft_->length();
  const size_t lanes = kernels_.lanes;
  const ptrdiff_t stride = strides_.to;
  kernels_.pack(from.data(), strides_.from, work, (axis_.n / 2) + 1);
  // The other axes are done, so averaging a plane with its mirror is dropping its imaginary part.
  for (size_t lane = 0; lane < lanes; ++lane) {
    work[(2 * lane) + 1] = 0;
    if (even) work[(2 * ((m * lanes) + lane)) + 1] = 0;
  }
  if (even) kernels_.fold_real(work, fold_factors_.data(), m, 1.0);
  for (size_t k = 1; !even && k <= m / 2; ++k) {
    for (size_t lane = 0; lane < lanes; ++lane) {
      store_value(conjugate(load_value(work, (k * lanes) + lane)), work, ((m - k) * lanes) + lane);
    }
  }
  transform_buffer(work);
  if (even && stride == 1) {
    kernels_.unpack(work, to.data(), 2, m);
    return;
  }
  for (size_t lane = 0; lane < lanes; ++lane) {
    Real *const line = to[lane];
    for (size_t j = 0; j < m; ++j) {
      const ComplexValue<Real> value = load_value(work, (j * lanes) + lane);
      line[(even ? 2 * j : j) * stride] = value[0];
      if (even) line[((2 * j) + 1) * stride] = value[1];
    }
  }
}

}  // namespace

template <class Real>
Passes<Real> make_lane_passes(const Kernels<Real> &kernels, const Axis &axis,
                              const StridesEachWay &strides) {
  return each_way<LanePass, Real>(
      strides, kernels, std::make_shared<const LineFft<Real>>(kernels, axis.complex_length()),
      axis);
}

template Passes<float> make_lane_passes(const Kernels<float> &, const Axis &,
                                        const StridesEachWay &);
template Passes<double> make_lane_passes(const Kernels<double> &, const Axis &,
                                         const StridesEachWay &);

}  // namespace ferry::host
