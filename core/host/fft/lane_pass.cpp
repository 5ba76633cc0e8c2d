// A pass that takes W lines at a time. The first and the last butterflies read and write the lines
// where they lie. A buffer serves real lines, and the lengths and processors that lack such passes.
#include "host/complex_value.hpp"
#include "host/fft/fold.hpp"
#include "host/fft/pass.hpp"
#include "host/line_fft.hpp"

namespace ferry::host {
namespace {

template <class Number>
bool side_by_side(const Apart<Number> &apart, size_t lanes) {
  for (size_t i = 1; i < lanes; ++i) {
    if (apart.lines[i] - apart.lines[0] != static_cast<ptrdiff_t>(2 * i)) return false;
  }
  return true;
}

uintptr_t address_of(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

// In a long line or a strided one, the legs of a butterfly would crowd one set of the cache.
template <class Real>
bool goes_apart(const LineFft<Real> &fft, const Axis &axis, ptrdiff_t stride) {
  return fft.has_operator_passes() && fft.length() < 1024 && (axis.real || stride <= 2);
}

template <class Real>
class LanePass final : public AxisPass<Real> {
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

  void complex_lines(const Apart<const Real> &from, const Apart<Real> &to, Real *work) const;
  void real_to_complex(const Apart<const Real> &from, const Apart<Real> &to, Real *work) const;
  void complex_to_real(const Apart<const Real> &from, const Apart<Real> &to, Real *work) const;

  // The buffer is the start of `work`.
  [[nodiscard]] Source<Real> buffer_source(Real *work) const {
    return {work, from_buffer_.data(), interleaved};
  }
  [[nodiscard]] Sink<Real> buffer_sink(Real *work) const {
    return {work, to_buffer_.data(), interleaved};
  }
  void transform(const Source<Real> &from, const Sink<Real> &to, Real *work) const {
    fft_->run(from, to, work + buffer_size());
  }
  template <class To>
  void transform(const Apart<const Real> &from, const To &to, Real *work) const {
    if (reads_apart_ && (writes_apart_ || std::is_same_v<To, Sink<Real>>)) {
      fft_->run_apart(from, to, work + buffer_size());
      return;
    }
    kernels_.pack(from, axis_.real ? 2 : strides_.from, work, fft_->length());
    transform(buffer_source(work), to, work);
  }
  void transform(const Source<Real> &from, const Apart<Real> &to, Real *work) const {
    if (writes_apart_) {
      fft_->run_apart(from, to, work + buffer_size());
      return;
    }
    transform(from, buffer_sink(work), work);
    kernels_.unpack(work, to, axis_.real ? 2 : strides_.to, fft_->length());
  }

  const Kernels<Real> &kernels_;
  std::shared_ptr<const LineFft<Real>> fft_;
  Axis axis_;
  Direction direction_;
  PassStrides strides_;
  Offsets from_buffer_;
  Offsets to_buffer_;
  Offsets from_array_;
  Offsets to_array_;
  bool reads_apart_;
  bool writes_apart_;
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
      to_buffer_(fft_->sink_offsets(direction, Strided{kernels.element_size()})),
      from_array_(fft_->source_offsets(Strided{axis.real ? 2 : static_cast<size_t>(strides.from)})),
      to_array_(
          fft_->sink_offsets(direction, Strided{axis.real ? 2 : static_cast<size_t>(strides.to)})),
      reads_apart_(goes_apart(*fft_, axis, strides.from)),
      writes_apart_(goes_apart(*fft_, axis, strides.to)) {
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
    // Short steps mean consecutive lines, so the next group's follow in one run.
    const bool has_next = group + 1 < share.end;
    const Apart<const Real> source{
        sources.data(), from_array_.data(),
        has_next && strides_.from <= 2 ? address_of(from + cursor.from) : 0};
    const Apart<Real> sink{sinks.data(), to_array_.data(),
                           has_next && strides_.to <= 2 ? address_of(to + cursor.to) : 0};
    if (!axis_.real) {
      complex_lines(source, sink, work);
    } else if (direction_ == Direction::forward) {
      real_to_complex(source, sink, work);
    } else {
      complex_to_real(source, sink, work);
    }
  }
}

// Lines that lie side by side are whole elements already.
template <class Real>
void LanePass<Real>::complex_lines(const Apart<const Real> &from, const Apart<Real> &to,
                                   Real *work) const {
  const auto ahead = static_cast<ptrdiff_t>(2 * kernels_.element_size());
  const auto transform_to = [&](const auto &sink) {
    side_by_side(from, kernels_.lanes)
        ? transform(Source<Real>{from.lines[0], from.offsets, interleaved, ahead}, sink, work)
        : transform(from, sink, work);
  };
  side_by_side(to, kernels_.lanes)
      ? transform_to(Sink<Real>{to.lines[0], to.offsets, interleaved, ahead})
      : transform_to(to);
}

template <class Real>
void LanePass<Real>::real_to_complex(const Apart<const Real> &from, const Apart<Real> &to,
                                     Real *work) const {
  const bool even = axis_.is_folded();
  const size_t m = fft_->length();
  const size_t lanes = kernels_.lanes;
  const ptrdiff_t stride = strides_.from;
  if (even && stride == 1) {
    transform(from, buffer_sink(work), work);
  } else {
    for (size_t lane = 0; lane < lanes; ++lane) {
      const Real *const line = from.lines[lane];
      for (size_t j = 0; j < m; ++j) {
        store_value(even ? ComplexValue<Real>{line[2 * j * stride], line[((2 * j) + 1) * stride]}
                         : ComplexValue<Real>{line[j * stride], 0},
                    work, (j * lanes) + lane);
      }
    }
    transform(buffer_source(work), buffer_sink(work), work);
  }
  even ? kernels_.fold_forward(work, fold_factors_.data(), m, to, strides_.to)
       : kernels_.unpack(work, to, strides_.to, (axis_.n / 2) + 1);
}

// The other axes are done, so averaging a plane with its mirror is dropping its imaginary part.
template <class Real>
void LanePass<Real>::complex_to_real(const Apart<const Real> &from, const Apart<Real> &to,
                                     Real *work) const {
  const bool even = axis_.is_folded();
  const size_t m = fft_->length();
  const size_t lanes = kernels_.lanes;
  const ptrdiff_t stride = strides_.to;
  even ? kernels_.fold_backward(from, strides_.from, fold_factors_.data(), m, work)
       : kernels_.pack(from, strides_.from, work, (axis_.n / 2) + 1);
  for (size_t lane = 0; !even && lane < lanes; ++lane) work[(2 * lane) + 1] = 0;
  for (size_t k = 1; !even && k <= m / 2; ++k) {
    for (size_t lane = 0; lane < lanes; ++lane) {
      store_value(conjugate(load_value(work, (k * lanes) + lane)), work, ((m - k) * lanes) + lane);
    }
  }
  if (even && stride == 1) {
    transform(buffer_source(work), to, work);
    return;
  }
  transform(buffer_source(work), buffer_sink(work), work);
  for (size_t lane = 0; lane < lanes; ++lane) {
    Real *const line = to.lines[lane];
    for (size_t j = 0; j < m; ++j) {
      const ComplexValue<Real> value = load_value(work, (j * lanes) + lane);
      line[(even ? 2 * j : j) * stride] = value[0];
      if (even) line[((2 * j) + 1) * stride] = value[1];
    }
  }
}

}  // namespace

template <class Real>
AxisPasses<Real> make_lane_passes(const Kernels<Real> &kernels, const Axis &axis,
                                  const StridesEachWay &strides) {
  return each_way<LanePass, Real>(
      strides, kernels, std::make_shared<const LineFft<Real>>(kernels, axis.complex_length()),
      axis);
}

template AxisPasses<float> make_lane_passes(const Kernels<float> &, const Axis &,
                                            const StridesEachWay &);
template AxisPasses<double> make_lane_passes(const Kernels<double> &, const Axis &,
                                             const StridesEachWay &);

}  // namespace ferry::host
