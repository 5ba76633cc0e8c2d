#include "host/axis_pass.hpp"

#include <algorithm>
#include <utility>

#include "host/complex_value.hpp"
#include "toolkit/roots.hpp"

namespace ferry::host {
namespace {

template <class Lines>
bool side_by_side(const Lines &lines, size_t lanes) {
  for (size_t i = 1; i < lanes; ++i) {
    if (lines[i] - lines[0] != static_cast<ptrdiff_t>(2 * i)) return false;
  }
  return true;
}

// Steps through the lines in order, without dividing.
class LineCursor {
 public:
  LineCursor(const Loops &loops, int64_t line) : loops_(loops) {
    for (size_t i = 0; i < loops.size(); ++i) {
      position_[i] = line % loops[i].extent;
      line /= loops[i].extent;
      from += position_[i] * loops[i].from_stride;
      to += position_[i] * loops[i].to_stride;
    }
  }

  void advance() {
    for (size_t i = 0; i < loops_.size(); ++i) {
      const bool wraps = ++position_[i] == loops_[i].extent;
      const int64_t step = wraps ? 1 - std::exchange(position_[i], 0) : 1;
      from += step * loops_[i].from_stride;
      to += step * loops_[i].to_stride;
      if (!wraps) return;
    }
  }

  ptrdiff_t from = 0;
  ptrdiff_t to = 0;

 private:
  Loops loops_;
  std::array<int64_t, 3> position_{};
};

}  // namespace

template <class Real>
AxisPass<Real>::AxisPass(const Kernels<Real> &kernels, std::shared_ptr<const LineFft<Real>> fft,
                         const Setup &setup)
    : kernels_(kernels),
      fft_(std::move(fft)),
      setup_(setup),
      from_buffer_(fft_->source_offsets(Strided{kernels.element_size()})),
      to_buffer_(fft_->sink_offsets(setup.direction, Strided{kernels.element_size()})) {
  const auto leaves_room = [&](ptrdiff_t stride) {
    return !setup.real && std::cmp_greater_equal(stride, kernels.element_size());
  };
  if (leaves_room(setup.from_stride)) {
    from_array_ = fft_->source_offsets(Strided{static_cast<size_t>(setup.from_stride)});
  }
  if (leaves_room(setup.to_stride)) {
    to_array_ = fft_->sink_offsets(setup.direction, Strided{static_cast<size_t>(setup.to_stride)});
  }
  const auto n = static_cast<int64_t>(setup.n);
  for (int64_t k = 0; setup.real && n % 2 == 0 && k <= n / 4; ++k) {
    // Forward takes -i w / 2, and backward i conj(w).
    const toolkit::Root w = toolkit::root_of_unity(k, n);
    const bool forward = setup.direction == Direction::forward;
    fold_factors_.push_back(static_cast<Real>(forward ? w.im / 2 : w.im));
    fold_factors_.push_back(static_cast<Real>(forward ? -w.re / 2 : w.re));
  }
}

template <class Real>
void AxisPass<Real>::run(const Member &member, const Real *from, Real *to, Loops loops,
                         Real *work) const {
  std::ranges::sort(loops, {}, [](const Loop &loop) { return loop.from_stride + loop.to_stride; });
  const int64_t lines = loops[0].extent * loops[1].extent * loops[2].extent;
  const auto lanes = static_cast<int64_t>(kernels_.lanes);
  const Share groups = member.share((lines + lanes - 1) / lanes);
  LineCursor cursor(loops, groups.begin * lanes);
  for (int64_t group = groups.begin; group < groups.end; ++group) {
    Lines<const Real> sources{};
    Lines<Real> sinks{};
    for (int64_t lane = 0; lane < lanes; ++lane) {
      sources[lane] = from + cursor.from;
      sinks[lane] = to + cursor.to;
      // Spare lanes repeat the last line.
      if ((group * lanes) + lane + 1 < lines) cursor.advance();
    }
    if (!setup_.real) {
      complex_lines(sources, sinks, work);
    } else if (setup_.direction == Direction::forward) {
      real_to_complex(sources, sinks, work);
    } else {
      complex_to_real(sources, sinks, work);
    }
  }
}

template <class Real>
void AxisPass<Real>::complex_lines(const Lines<const Real> &from, const Lines<Real> &to,
                                   Real *work) const {
  const auto ahead = static_cast<ptrdiff_t>(2 * kernels_.element_size());
  Source<Real> source{.base = work, .offsets = from_buffer_.data(), .packing = interleaved};
  Sink<Real> sink{.base = work, .offsets = to_buffer_.data(), .packing = interleaved};
  if (!from_array_.empty() && side_by_side(from, kernels_.lanes)) {
    source = {
        .base = from[0], .offsets = from_array_.data(), .packing = interleaved, .ahead = ahead};
  } else {
    kernels_.pack(from.data(), setup_.from_stride, work, setup_.n);
  }
  if (!to_array_.empty() && side_by_side(to, kernels_.lanes)) {
    sink = {.base = to[0], .offsets = to_array_.data(), .packing = interleaved, .ahead = ahead};
  }
  fft_->run(source, sink, work + buffer_size());
  if (sink.base == work) kernels_.unpack(work, to.data(), setup_.to_stride, setup_.n);
}

template <class Real>
void AxisPass<Real>::transform_buffer(Real *work) const {
  fft_->run({.base = work, .offsets = from_buffer_.data(), .packing = interleaved},
            {.base = work, .offsets = to_buffer_.data(), .packing = interleaved},
            work + buffer_size());
}

template <class Real>
void AxisPass<Real>::real_to_complex(const Lines<const Real> &from, const Lines<Real> &to,
                                     Real *work) const {
  const bool even = setup_.n % 2 == 0;
  const size_t m = fft_->length();
  const size_t lanes = kernels_.lanes;
  const ptrdiff_t stride = setup_.from_stride;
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
  kernels_.unpack(work, to.data(), setup_.to_stride, (setup_.n / 2) + 1);
}

template <class Real>
void AxisPass<Real>::complex_to_real(const Lines<const Real> &from, const Lines<Real> &to,
                                     Real *work) const {
  const bool even = setup_.n % 2 == 0;
  const size_t m = fft_->length();
  const size_t lanes = kernels_.lanes;
  const ptrdiff_t stride = setup_.to_stride;
  kernels_.pack(from.data(), setup_.from_stride, work, (setup_.n / 2) + 1);
  // The other axes are done, so averaging a plane with its mirror is dropping its imaginary part.
  for (size_t lane = 0; lane < lanes; ++lane) {
    work[(2 * lane) + 1] = 0;
    if (even) work[(2 * ((m * lanes) + lane)) + 1] = 0;
  }
  if (even) kernels_.fold_real(work, fold_factors_.data(), m, 1.0);
  for (size_t k = 1; !even && k <= m / 2; ++k) {
    for (size_t lane = 0; lane < lanes; ++lane) {
      store_value(load_value(work, (k * lanes) + lane) * ComplexValue<Real>{1, -1}, work,
                  ((m - k) * lanes) + lane);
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

template class AxisPass<float>;
template class AxisPass<double>;

}  // namespace ferry::host
