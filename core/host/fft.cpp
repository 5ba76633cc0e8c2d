// The FFTs of ferry/fft.h, as one pass per axis. The first pass moves the data to the output, and
// the others work there in place. A real output has no room for the spectrum, so complex-to-real
// works in scratch and ends with axis 0.
#include <algorithm>
#include <vector>

#include "host/axis_pass.hpp"
#include "host/simd/choice.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

// A longer line is seldom one of many, and would leave the cache W times over.
constexpr int64_t longest_wide_line = int64_t{1} << 16;

// Small transforms go through all their passes together, in groups of about this many points.
constexpr int64_t group_points = 8192;

enum Array : uint8_t { input, output, scratch };

using Strides = std::array<ptrdiff_t, 3>;

template <class Real>
struct Step {
  size_t axis;
  Array from;
  Array to;
  AxisPass<Real> pass;
};

// The passes of one direction. Strides and widths are in reals.
template <class Real>
struct Route {
  std::array<Strides, 3> strides{};  // by Array
  int64_t input_width = 2;
  int64_t output_width = 2;
  int64_t scratch_size = 0;  // for one transform
  std::vector<Step<Real>> steps;
};

template <class Real>
class Fft final : public Transform {
 public:
  explicit Fft(const ferry_fft_desc &desc)
      : kernels_(desc.rank == 1 && desc.n[0] > longest_wide_line ? narrowest_kernels<Real>()
                                                                 : chosen_kernels<Real>()),
        real_(desc.kind == FERRY_FFT_REAL),
        extents_{real_ ? (desc.n[0] / 2) + 1 : desc.n[0], desc.n[1], desc.n[2]} {
    std::vector<std::shared_ptr<const LineFft<Real>>> ffts;
    for (int64_t axis = 0; axis < desc.rank; ++axis) {
      ffts.push_back(make_axis_fft(kernels_, desc.n[axis], real_ && axis == 0));
    }
    forward_ = make_route(desc, Direction::forward, ffts);
    backward_ = make_route(desc, Direction::backward, ffts);
  }

  void run(Direction direction, const ferry_work &work) const override {
    const Route<Real> &route = direction == Direction::forward ? forward_ : backward_;
    const int64_t points = extents_[0] * extents_[1] * extents_[2];
    const int64_t group = route.steps.size() == 1
                              ? work.count
                              : std::clamp<int64_t>(group_points / points, 1, work.count);
    const std::array<ptrdiff_t, 3> distances{work.input_distance * route.input_width,
                                             work.output_distance * route.output_width,
                                             route.scratch_size};
    FieldNeeds needs{.points = group * points,
                     .shared = static_cast<size_t>(group * route.scratch_size),
                     .stages = {}};
    const auto lanes = static_cast<int64_t>(kernels_.lanes);
    for (const Step<Real> &step : route.steps) {
      const int64_t lines = group * (points / extents_[step.axis]);
      needs.stages[step.axis] = {(lines + lanes - 1) / lanes, step.pass.work_size()};
    }
    const auto run_group = [&](const Member &member, int64_t index, Real *shared, Real *own) {
      const int64_t first = index * group;
      const std::array<Real *, 3> writable{
          nullptr, output_field<Real>(work, first, route.output_width), shared};
      for (const Step<Real> &step : route.steps) {
        if (step.from != input) member.barrier();
        Loops loops;
        for (size_t axis = 0; axis < 3; ++axis) {
          loops[axis] = {.extent = extents_[axis],
                         .from_stride = route.strides[step.from][axis],
                         .to_stride = route.strides[step.to][axis]};
        }
        loops[step.axis] = {.extent = std::min(group, work.count - first),
                            .from_stride = distances[step.from],
                            .to_stride = distances[step.to]};
        const Real *from = step.from == input ? input_field<Real>(work, first, route.input_width)
                                              : writable[step.from];
        step.pass.run(member, from, writable[step.to], loops, own);
      }
    };
    for_each_field<Real>((work.count + group - 1) / group, needs, run_group);
  }

 private:
  [[nodiscard]] Route<Real> make_route(
      const ferry_fft_desc &desc, Direction direction,
      const std::vector<std::shared_ptr<const LineFft<Real>>> &ffts) const {
    const bool forward = direction == Direction::forward;
    const bool to_real = real_ && !forward;
    Route<Real> route;
    (forward ? route.input_width : route.output_width) = real_ ? 1 : 2;
    for (size_t axis = 0; axis < 3; ++axis) {
      // The stride of a single point is never used, and so was never checked.
      if (desc.n[axis] == 1) continue;
      route.strides[forward ? input : output][axis] = desc.signal_stride[axis] * (real_ ? 1 : 2);
      route.strides[forward ? output : input][axis] = desc.spectrum_stride[axis] * 2;
    }
    route.strides[scratch] = {2, 2 * extents_[0], 2 * extents_[0] * extents_[1]};
    if (to_real && ffts.size() > 1) route.scratch_size = route.strides[scratch][2] * extents_[2];

    Array from = input;
    for (size_t i = 0; i < ffts.size(); ++i) {
      const size_t axis = to_real ? ffts.size() - 1 - i : i;
      const Array to = to_real && axis != 0 ? scratch : output;
      const typename AxisPass<Real>::Setup setup{.n = static_cast<size_t>(desc.n[axis]),
                                                 .real = real_ && axis == 0,
                                                 .direction = direction,
                                                 .from_stride = route.strides[from][axis],
                                                 .to_stride = route.strides[to][axis]};
      route.steps.push_back({.axis = axis,
                             .from = from,
                             .to = to,
                             .pass = AxisPass<Real>(kernels_, ffts[axis], setup)});
      from = to;
    }
    return route;
  }

  const Kernels<Real> &kernels_;
  bool real_;
  std::array<int64_t, 3> extents_;  // of the spectrum
  Route<Real> forward_;
  Route<Real> backward_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const ferry_fft_desc &desc) {
  return toolkit::with_precision(desc, [&]<class Real>(Real) -> std::unique_ptr<Transform> {
    return std::make_unique<Fft<Real>>(desc);
  });
}

}  // namespace ferry::host
