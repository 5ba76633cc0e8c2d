// The FFTs of ferry/fft.h, as one pass per axis. The first pass moves the data to the output, and
// the others work there in place. A real output has no room for the spectrum, so complex-to-real
// works in scratch and ends with axis 0.
//
// An axis of one point needs no pass, nor does an idle one. So however a transform is
// described, it takes the same steps.
#include <algorithm>
#include <vector>

#include "host/fft/box.hpp"
#include "host/fft/pass.hpp"
#include "host/simd/choice.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

// Small transforms go through all their passes together, in groups of about this many points.
constexpr int64_t group_points = 8192;

enum Array : uint8_t { input, output, scratch };

using Strides = std::array<ptrdiff_t, 3>;

template <class Real>
struct Step {
  size_t axis;
  Array from;
  Array to;
  std::unique_ptr<const AxisPass<Real>> pass;
};

// The passes of one direction. Strides and widths are in reals.
template <class Real>
struct StepList {
  std::array<Strides, 3> strides{};  // by Array
  int64_t input_width = 2;
  int64_t output_width = 2;
  int64_t scratch_size = 0;  // for one transform
  std::vector<Step<Real>> steps;
};

// `lines` are those of one transform. The choice may not depend on the size of the batch, or a
// result would change with the way that the core cuts it.
template <class Real>
AxisPasses<Real> make_passes(const Kernels<Real> &kernels, const Axis &axis, int64_t lines,
                             const StridesEachWay &strides) {
  const auto lanes = static_cast<int64_t>(kernels.lanes);
  if (axis.n <= 8 && (lines == 1 || lines >= 256)) return make_short_passes(kernels, axis, strides);
  // A lone line with wide gaps is most likely one of a batch that fills them.
  const int64_t gap = std::max(strides[0].from, strides[0].to) / 2;
  const int64_t neighbours = lines == 1 ? gap : lines;
  const auto values = static_cast<int64_t>(axis.complex_length());
  const bool leaves_cache = values * lanes * sizeof(Real) > (gap > 1 ? 2U << 20 : 64U << 10);
  if (leaves_cache || (values >= 1024 && 2 * neighbours <= lanes + 1)) {
    return make_long_passes(kernels, axis, strides);
  }
  return make_lane_passes(kernels, axis, strides);
}

// Sorts the loops, and joins those that follow on from each other.
Loops in_memory_order(Loops loops) {
  for (Loop &loop : loops) loop = loop.extent == 1 ? Loop{1, 0, 0} : loop;
  std::ranges::sort(loops, {}, [](const Loop &loop) {
    return std::pair{loop.extent == 1, loop.from_stride + loop.to_stride};
  });
  for (size_t i = loops.size() - 1; i > 0; --i) {
    Loop &inner = loops[i - 1];
    if (loops[i].from_stride == inner.extent * inner.from_stride &&
        loops[i].to_stride == inner.extent * inner.to_stride) {
      inner.extent *= std::exchange(loops[i], Loop{1, 0, 0}).extent;
    }
  }
  return loops;
}

template <class Real>
class Fft final : public Transform {
 public:
  explicit Fft(const ferry_fft_desc &desc)
      : real_(desc.kind == FERRY_FFT_REAL),
        extents_{real_ ? (desc.n[0] / 2) + 1 : desc.n[0], desc.n[1], desc.n[2]},
        points_(extents_[0] * extents_[1] * extents_[2]) {
    std::vector<size_t> axes;
    const auto transformed =
        static_cast<size_t>(desc.rank - ((desc.flags & FERRY_FFT_IDLE_LAST) != 0 ? 1 : 0));
    for (size_t axis = 0; axis < transformed; ++axis) {
      if (desc.n[axis] > 1 || (axis == 0 && real_)) axes.push_back(axis);
    }
    if (axes.empty()) axes.push_back(0);
    forward_ = lay_steps(desc, Direction::forward, axes);
    backward_ = lay_steps(desc, Direction::backward, axes);
    for (Step<Real> &there : forward_.steps) {
      const size_t axis = there.axis;
      Step<Real> &back = *std::ranges::find(backward_.steps, axis, &Step<Real>::axis);
      AxisPasses<Real> passes = make_passes(
          chosen_kernels<Real>(), {static_cast<size_t>(desc.n[axis]), real_ && axis == 0},
          points_ / extents_[axis],
          {{{forward_.strides[there.from][axis], forward_.strides[there.to][axis]},
            {backward_.strides[back.from][axis], backward_.strides[back.to][axis]}}});
      there.pass = std::move(passes[0]);
      back.pass = std::move(passes[1]);
    }
  }

  void run(Direction direction, const ferry_work &work) const override {
    const StepList<Real> &list = direction == Direction::forward ? forward_ : backward_;
    const int64_t group = list.steps.size() == 1
                              ? work.count
                              : std::clamp<int64_t>(group_points / points_, 1, work.count);
    const std::array<ptrdiff_t, 3> distances{work.input_distance * list.input_width,
                                             work.output_distance * list.output_width,
                                             list.scratch_size};
    const auto loops_of = [&](const Step<Real> &step, int64_t count) {
      Loops loops;
      for (size_t axis = 0; axis < 3; ++axis) {
        loops[axis] = {.extent = extents_[axis],
                       .from_stride = list.strides[step.from][axis],
                       .to_stride = list.strides[step.to][axis]};
      }
      loops[step.axis] = {
          .extent = count, .from_stride = distances[step.from], .to_stride = distances[step.to]};
      return in_memory_order(loops);
    };
    // The passes' shared scratch comes first, and then the spectra.
    FieldNeeds needs{.points = group * points_, .shared = 0, .stages = {}};
    std::array<bool, 3> shares{};
    for (const Step<Real> &step : list.steps) {
      const PassNeeds pass =
          step.pass->needs(loops_of(step, group), team_size(work.count * points_));
      needs.stages[step.axis] = pass.stage;
      needs.shared = std::max(needs.shared, pass.shared);
      shares[step.axis] = pass.shared > 0;
    }
    const size_t spectra = std::exchange(needs.shared, needs.shared + (group * list.scratch_size));
    const auto run_group = [&](const Member &member, int64_t index, Real *shared, Real *own) {
      const int64_t first = index * group;
      const std::array<Real *, 3> writable{
          nullptr, output_field<Real>(work, first, list.output_width), shared + spectra};
      for (const Step<Real> &step : list.steps) {
        if (step.from != input) member.barrier();
        const Real *from = step.from == input ? input_field<Real>(work, first, list.input_width)
                                              : writable[step.from];
        step.pass->run(member, from, writable[step.to],
                       loops_of(step, std::min(group, work.count - first)),
                       shares[step.axis] ? shared : nullptr, own);
      }
    };
    for_each_field<Real>((work.count + group - 1) / group, needs, run_group);
  }

 private:
  // All but the passes.
  [[nodiscard]] StepList<Real> lay_steps(const ferry_fft_desc &desc, Direction direction,
                                         std::vector<size_t> axes) const {
    const bool forward = direction == Direction::forward;
    const bool to_real = real_ && !forward;
    StepList<Real> list;
    (forward ? list.input_width : list.output_width) = real_ ? 1 : 2;
    for (size_t axis = 0; axis < 3; ++axis) {
      // The stride of a single point is never used, and so was never checked.
      if (desc.n[axis] == 1) continue;
      list.strides[forward ? input : output][axis] = desc.signal_stride[axis] * (real_ ? 1 : 2);
      list.strides[forward ? output : input][axis] = desc.spectrum_stride[axis] * 2;
    }
    list.strides[scratch] = {2, 2 * extents_[0], 2 * extents_[0] * extents_[1]};
    if (to_real && axes.size() > 1) list.scratch_size = 2 * points_;

    if (to_real) std::ranges::reverse(axes);
    Array from = input;
    for (const size_t axis : axes) {
      const Array to = to_real && axis != 0 ? scratch : output;
      list.steps.push_back({.axis = axis, .from = from, .to = to, .pass = nullptr});
      from = to;
    }
    return list;
  }

  bool real_;
  std::array<int64_t, 3> extents_;  // of the spectrum
  int64_t points_;
  StepList<Real> forward_;
  StepList<Real> backward_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const ferry_fft_desc &desc) {
  return toolkit::with_precision(desc, [&]<class Real>(Real) -> std::unique_ptr<Transform> {
    if (auto box = make_box_fft<Real>(desc)) return box;
    return std::make_unique<Fft<Real>>(desc);
  });
}

}  // namespace ferry::host
