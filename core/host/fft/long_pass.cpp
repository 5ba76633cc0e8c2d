// A pass that takes one long line at a time. A real line goes through a complex buffer.
#include "host/complex_value.hpp"
#include "host/fft/fold.hpp"
#include "host/fft/long_line.hpp"

namespace ferry::host {
namespace {

template <class Real>
class LongPass final : public AxisPass<Real> {
 public:
  LongPass(const Kernels<Real> &kernels, std::shared_ptr<const LongLine<Real>> line,
           const Axis &axis, Direction direction, const PassStrides &strides)
      : kernels_(kernels),
        line_(std::move(line)),
        axis_(axis),
        length_(static_cast<int64_t>(axis.complex_length())),
        direction_(direction),
        strides_(strides),
        buffer_size_(axis.real ? room_for(length_) : 0),
        shared_size_(buffer_size_ + line_->needs().shared) {
    if (axis.is_folded()) fold_factors_ = fold_factors<Real>(axis.n, direction);
  }

  // Threads take whole lines if those go round evenly, and share no cache lines.
  [[nodiscard]] PassNeeds needs(const Loops &loops, int threads) const override {
    const int64_t lines = lines_in(loops);
    const Stage stage = line_->needs().stage;
    if (strides_.to <= 2 && (lines % threads == 0 || lines / threads >= 4)) {
      return {.stage = {lines, shared_size_ + stage.work}};
    }
    return {.stage = stage, .shared = shared_size_};
  }

  void run(const Member &member, const Real *from, Real *to, const Loops &loops, Real *shared,
           Real *own) const override {
    const Share lines =
        shared == nullptr ? member.share(lines_in(loops)) : Share{0, lines_in(loops)};
    LineCursor cursor(loops, lines.begin);
    for (int64_t line = lines.begin; line < lines.end; ++line, cursor.advance()) {
      const Line<const Real> source{from + cursor.from, strides_.from};
      const Line<Real> sink{to + cursor.to, strides_.to};
      if (shared == nullptr) {
        run_line({}, source, sink, own, own + shared_size_);
      } else {
        if (line > 0) member.barrier();
        run_line(member, source, sink, shared, own);
      }
    }
  }

 private:
  void run_line(const Member &member, const Line<const Real> &from, const Line<Real> &to,
                Real *shared, Real *own) const {
    if (!axis_.real) {
      line_->run(member, direction_, from, to, shared, own);
    } else if (direction_ == Direction::forward) {
      real_to_complex(member, from, to, shared, own);
    } else {
      complex_to_real(member, from, to, shared, own);
    }
  }

  void real_to_complex(const Member &member, const Line<const Real> &from, const Line<Real> &to,
                       Real *buffer, Real *own) const {
    const bool even = axis_.is_folded();
    const bool is_direct = even && from.stride == 1;
    if (!is_direct) {
      const Share points = member.share(length_);
      for (int64_t j = points.begin; j < points.end; ++j) {
        store_value(even ? ComplexValue<Real>{*from.at(2 * j), *from.at((2 * j) + 1)}
                         : ComplexValue<Real>{*from.at(j), 0},
                    buffer, j);
      }
      member.barrier();
    }
    line_->run(member, direction_, {is_direct ? from.data : buffer}, {buffer},
               buffer + buffer_size_, own);
    member.barrier();
    const Share cells = member.share((length_ / 2) + 1);
    if (!even) {
      for (int64_t k = cells.begin; k < cells.end; ++k) {
        store_value(load_value(buffer, k), to.at(k), 0);
      }
      return;
    }
    if (cells.begin == 0) {
      store_value(ComplexValue<Real>{buffer[0] + buffer[1], 0}, to.at(0), 0);
      store_value(ComplexValue<Real>{buffer[0] - buffer[1], 0}, to.at(length_), 0);
    }
    fold(member, {buffer}, to, 0.5);
  }

  // The other axes are done, so averaging a plane with its mirror is dropping its imaginary part.
  void complex_to_real(const Member &member, const Line<const Real> &from, const Line<Real> &to,
                       Real *buffer, Real *own) const {
    const bool even = axis_.is_folded();
    const Share cells = member.share((length_ / 2) + 1);
    if (cells.begin == 0) {
      const Real last = even ? *from.at(length_) : 0;
      store_value(ComplexValue<Real>{*from.data + last, even ? *from.data - last : 0}, buffer, 0);
    }
    if (even) fold(member, from, {buffer}, 1);
    for (int64_t k = std::max<int64_t>(cells.begin, 1); !even && k < cells.end; ++k) {
      store_value(load_value(from.at(k), 0), buffer, k);
      store_value(conjugate(load_value(from.at(k), 0)), buffer, length_ - k);
    }
    member.barrier();
    const bool is_direct = even && to.stride == 1;
    line_->run(member, direction_, {buffer}, {is_direct ? to.data : buffer}, buffer + buffer_size_,
               own);
    if (is_direct) return;
    member.barrier();
    const Share points = member.share(axis_.n);
    for (int64_t j = points.begin; j < points.end; ++j) *to.at(j) = buffer[even ? j : 2 * j];
  }

  // For k above 0. Which values go through the kernel does not depend on the number of threads.
  void fold(const Member &member, Line<const Real> from, Line<Real> to, Real weight) const {
    const Real *const factors = fold_factors_.data();
    const int64_t m = length_;
    const auto lanes = static_cast<int64_t>(kernels_.lanes);
    const int64_t blocks = from.stride == 2 && to.stride == 2 ? (m - 1) / 2 / lanes : 0;
    const Share own = member.share(blocks);
    kernels_.fold_along(from.data, factors, m, weight, 1 + (own.begin * lanes),
                        1 + (own.end * lanes), to.data);
    const int64_t first = 1 + (blocks * lanes);
    const Share rest = member.share((m / 2) + 1 - first);
    for (int64_t k = first + rest.begin; k < first + rest.end; ++k) {
      const ComplexValue<Real> low = load_value(from.at(k), 0);
      const ComplexValue<Real> high = conjugate(load_value(from.at(m - k), 0));
      const ComplexValue<Real> even = (low + high) * weight;
      const ComplexValue<Real> odd = times(low - high, load_value(factors, k));
      store_value(conjugate(even - odd), to.at(m - k), 0);
      store_value(even + odd, to.at(k), 0);
    }
  }

  const Kernels<Real> &kernels_;
  std::shared_ptr<const LongLine<Real>> line_;
  Axis axis_;
  int64_t length_;  // of the complex line
  Direction direction_;
  PassStrides strides_;
  size_t buffer_size_;
  size_t shared_size_;
  std::vector<Real> fold_factors_;
};

}  // namespace

template <class Real>
AxisPasses<Real> make_long_passes(const Kernels<Real> &kernels, const Axis &axis,
                                  const StridesEachWay &strides) {
  return each_way<LongPass, Real>(strides, kernels, make_long_line(kernels, axis.complex_length()),
                                  axis);
}

template AxisPasses<float> make_long_passes(const Kernels<float> &, const Axis &,
                                            const StridesEachWay &);
template AxisPasses<double> make_long_passes(const Kernels<double> &, const Axis &,
                                             const StridesEachWay &);

}  // namespace ferry::host
