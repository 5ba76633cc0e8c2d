// A pass for lines so short that each is one butterfly. It takes a *run* of lines from a long
// loop, gives each lane a stretch of that run, and does all their butterflies in one call.
//
// In the buffer, row j holds point j of each line of a stretch, as interleaved elements.
#include "host/complex_value.hpp"
#include "host/fft/pass.hpp"
#include "host/line_fft.hpp"

namespace ferry::host {
namespace {

// Lines in a full stretch. It is odd, so that the lanes' stretches fall in different cache sets.
constexpr int64_t full_stretch = 17;

template <class Real>
class ShortPass final : public AxisPass<Real> {
 public:
  ShortPass(const Kernels<Real> &kernels, const Axis &axis, Direction direction,
            const PassStrides &strides)
      : kernels_(kernels),
        axis_(axis),
        direction_(direction),
        strides_(strides),
        row_size_(full_stretch * kernels.element_size()) {
    for (size_t slot = 0; slot < axis.n * full_stretch; ++slot) {
      from_rows_.push_back(Strided{row_size_}(slot % axis.n) +
                           Strided{kernels.element_size()}(slot / axis.n));
      from_array_.push_back((static_cast<ptrdiff_t>(slot % axis.n) * strides.from) +
                            Strided{kernels.element_size()}(slot / axis.n));
      in_order_.push_back(Strided{kernels.element_size()}(slot));
    }
  }

  [[nodiscard]] PassNeeds needs(const Loops &loops, int /*threads*/) const override {
    return {.stage = {lines_in(cut(loops).runs), 2 * axis_.n * row_size_}};
  }

  void run(const Member &member, const Real *from, Real *to, const Loops &loops, Real * /*shared*/,
           Real *work) const override {
    const auto lanes = static_cast<int64_t>(kernels_.lanes);
    const auto [runs, chosen, along] = cut(loops);
    const Share share = member.share(lines_in(runs));
    LineCursor cursor(runs, share.begin);
    for (int64_t run = share.begin; run < share.end; ++run, cursor.advance()) {
      const int64_t count =
          std::min(full_run(), along.extent - (cursor.position[chosen] * full_run()));
      const int64_t direct = is_side_by_side(along) ? count / lanes * lanes : 0;
      if (direct > 0) run_directly(from + cursor.from, to + cursor.to, direct / lanes, work);
      if (direct < count) {
        run_in_buffer(from + cursor.from + (2 * direct), to + cursor.to + (2 * direct),
                      {count - direct, along.from_stride, along.to_stride}, work);
      }
    }
  }

 private:
  struct Cut {
    Loops runs;
    size_t chosen;
    Loop along;
  };

  [[nodiscard]] bool is_side_by_side(const Loop &loop) const {
    return !axis_.real && loop.from_stride == 2 && loop.to_stride == 2;
  }

  // The row of the butterflies' results that holds point k of the output.
  [[nodiscard]] size_t row_of(size_t k) const {
    return direction_ == Direction::forward || k == 0 ? k : axis_.n - k;
  }

  // Lines that lie side by side are whole elements already.
  void run_directly(const Real *from, Real *to, size_t elements, Real *work) const {
    Upcoming nothing;  // NOLINT(misc-const-correctness): the passes move it on
    kernels_.radix[axis_.n].first[interleaved][0]({from, from_array_.data(), interleaved}, work,
                                                  elements, nullptr, nothing);
    for (size_t k = 0; k < axis_.n; ++k) {
      kernels_.radix[1].last[interleaved](work + (row_of(k) * elements * kernels_.element_size()),
                                          {to + (k * strides_.to), in_order_.data(), interleaved},
                                          elements, nothing);
    }
  }

  void run_in_buffer(const Real *from, Real *to, const Loop &run, Real *work) const {
    const auto lanes = static_cast<int64_t>(kernels_.lanes);
    const int64_t stretch = (run.extent + lanes - 1) / lanes;
    Lines<const Real> sources{};
    Lines<Real> sinks{};
    for (int64_t lane = 0; lane < lanes; ++lane) {
      // The last stretches overlap rather than run past the end.
      const int64_t first = std::min(lane * stretch, run.extent - stretch);
      sources[lane] = from + (first * run.from_stride);
      sinks[lane] = to + (first * run.to_stride);
    }
    read(sources, run.from_stride, stretch, work);
    Real *const butterflies = work + (axis_.n * row_size_);
    Upcoming nothing;  // NOLINT(misc-const-correctness): the passes move it on
    kernels_.radix[axis_.n].first[interleaved][0]({work, from_rows_.data(), interleaved},
                                                  butterflies, stretch, nullptr, nothing);
    kernels_.radix[1].last[interleaved](butterflies, {work, in_order_.data(), interleaved},
                                        axis_.n * stretch, nothing);
    write(work, sinks, run.to_stride, stretch);
  }

  [[nodiscard]] int64_t full_run() const {
    return full_stretch * static_cast<int64_t>(kernels_.lanes);
  }

  [[nodiscard]] Cut cut(Loops loops) const {
    const auto chosen = is_side_by_side(loops[0]) && loops[0].extent >= full_run()
                            ? loops.begin()
                            : std::ranges::max_element(loops, {}, &Loop::extent);
    const Loop along = *chosen;
    *chosen = {.extent = (along.extent + full_run() - 1) / full_run(),
               .from_stride = along.from_stride * full_run(),
               .to_stride = along.to_stride * full_run()};
    return {loops, static_cast<size_t>(chosen - loops.begin()), along};
  }

  template <class Number>
  void move_on(Lines<Number> &lines, ptrdiff_t stride) const {
    for (size_t lane = 0; lane < kernels_.lanes; ++lane) lines[lane] += stride;
  }

  // A real signal is twice the real part of the sum over half its spectrum, in which the points
  // that are their own mirror count half.
  void read(Lines<const Real> lines, ptrdiff_t step, size_t stretch, Real *row) const {
    const size_t lanes = kernels_.lanes;
    for (size_t j = 0; j < axis_.n; ++j, row += row_size_) {
      const bool is_given = !axis_.real || direction_ == Direction::forward || 2 * j <= axis_.n;
      if (j > 0 && is_given) move_on(lines, strides_.from);
      if (!is_given) {
        std::fill_n(row, 2 * lanes * stretch, Real{});
      } else if (axis_.real && direction_ == Direction::forward) {
        for (size_t lane = 0; lane < lanes; ++lane) {
          for (size_t i = 0; i < stretch; ++i) {
            store_value(ComplexValue<Real>{lines[lane][i * step], 0}, row, (i * lanes) + lane);
          }
        }
      } else {
        kernels_.pack({lines.data()}, step, row, stretch);
        for (size_t i = 0; axis_.real && 2 * j % axis_.n == 0 && i < lanes * stretch; ++i) {
          store_value(ComplexValue<Real>{row[2 * i] / 2, 0}, row, i);
        }
      }
    }
  }

  void write(const Real *rows, Lines<Real> lines, ptrdiff_t step, size_t stretch) const {
    const size_t lanes = kernels_.lanes;
    const bool forward = direction_ == Direction::forward;
    for (size_t k = 0; k < (axis_.real && forward ? (axis_.n / 2) + 1 : axis_.n); ++k) {
      if (k > 0) move_on(lines, strides_.to);
      const Real *const row = rows + (row_of(k) * stretch * 2 * lanes);
      if (!axis_.real || forward) {
        kernels_.unpack(row, {lines.data()}, step, stretch);
        continue;
      }
      for (size_t lane = 0; lane < lanes; ++lane) {
        for (size_t i = 0; i < stretch; ++i)
          lines[lane][i * step] = 2 * row[2 * ((i * lanes) + lane)];
      }
    }
  }

  const Kernels<Real> &kernels_;
  Axis axis_;
  Direction direction_;
  PassStrides strides_;
  size_t row_size_;
  Offsets from_rows_;
  Offsets from_array_;
  Offsets in_order_;
};

}  // namespace

template <class Real>
AxisPasses<Real> make_short_passes(const Kernels<Real> &kernels, const Axis &axis,
                                   const StridesEachWay &strides) {
  return each_way<ShortPass, Real>(strides, kernels, axis);
}

template AxisPasses<float> make_short_passes(const Kernels<float> &, const Axis &,
                                             const StridesEachWay &);
template AxisPasses<double> make_short_passes(const Kernels<double> &, const Axis &,
                                              const StridesEachWay &);

}  // namespace ferry::host
