// Each transform is checked against its defining sum, at a sample of points. Each operator is then
// checked at every point, against those transforms with the arithmetic between them done here.
#include "layers/info/self_test.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ferry/ferry.hpp>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include "toolkit/variables.hpp"

namespace ferry::info {
namespace {

using Dims = std::array<int64_t, 3>;
using Wide = std::complex<long double>;

constexpr int samples = 24;

template <class Real>
class Check {
 public:
  // The list is a sphere whose diameter is this part of the shortest axis.
  Check(const Dims &n, int32_t kind, double diameter = 1)
      : n_(n), kind_(kind), width_(kind == FERRY_PW_COMPLEX ? 2 : 1) {
    for (size_t axis = 0; axis < 3; ++axis) {
      for (int64_t j = 0; j < n[axis]; ++j) {
        roots_[axis].push_back(std::polar(1.0L, 2 * std::numbers::pi_v<long double> * j / n[axis]));
      }
    }
    for (int64_t at = 0; at < points(); ++at) {
      Miller g{};
      const Dims r = point(at);
      for (size_t axis = 0; axis < 3; ++axis)
        g[axis] = static_cast<int32_t>(r[axis] - (n[axis] / 2));
      const bool inside =
          2 * std::hypot(g[0], g[1], g[2]) < diameter * static_cast<double>(std::ranges::min(n));
      if (inside && (kind != FERRY_PW_REAL_HALF || g > Miller{})) miller_.push_back(g);
    }
    std::ranges::shuffle(miller_, random_);
  }

  // A batch has `bands` fields, which with many are enough for the copies to overlap.
  double worst_error(int64_t bands = 3) {
    const PwPlan plan(n_, miller_, kind_, is_single ? FERRY_SINGLE : 0);
    plan_ = plan.get();
    for (const bool on_device : {false, true}) {
      on_device_ = on_device;
      check_transforms();
      check_operators();
      check_batch(on_device ? 3 : bands);
    }
    return worst_;
  }

 private:
  using Reals = std::vector<Real>;
  using Pointers = std::vector<Real *>;

  static constexpr bool is_single = std::is_same_v<Real, float>;
  // Of one value, against the RMS of the result. Rounding gives about a tenth of this.
  static constexpr double tolerance = is_single ? 1e-5 : 1e-14;

  void check_transforms() {
    const Reals grid = noise(width_ * points());
    const Reals list = noise(2 * miller_.size());
    const Reals coefficients = forward(grid);
    const Reals values = backward(list);
    for (int sample = 0; sample < samples; ++sample) {
      const size_t g = random_() % miller_.size();
      Wide sum = 0;
      for (int64_t at = 0; at < points(); ++at)
        sum += value(grid, at, width_) * std::conj(wave(g, at));
      note("forward", std::abs(value(coefficients, g, 2) - sum) / std::sqrt(points()));

      const auto at = static_cast<int64_t>(random_() % points());
      sum = 0;
      for (size_t each = 0; each < miller_.size(); ++each)
        sum += value(list, each, 2) * wave(each, at);
      if (width_ == 1) sum = sum.real() * (kind_ == FERRY_PW_REAL_HALF ? 2 : 1);
      note("backward", std::abs(value(values, at, width_) - sum) / std::sqrt(miller_.size()));
    }
  }

  void check_operators() {
    const Reals list = noise(2 * miller_.size());
    const Reals grid = backward(list);
    const Reals on_grid = noise(points());
    const Reals on_list = noise(miller_.size());

    Reals expected = forward(times(on_grid, grid));
    const Reals diagonal_term = times(on_list, list);
    for (size_t at = 0; at < list.size(); ++at)
      expected[at] = (expected[at] / points()) + diagonal_term[at];
    compare("apply", expected,
            run({list, list, on_grid, on_list}, [&](const Pointers &p, ferry_stream *stream) {
              auto args = one_field<ferry_apply_args>(p[1]);
              args.output = p[0];
              args.potential = p[2];
              args.diagonal = p[3];
              return ferry_pw_apply(plan_, &args, 1.0 / points(), stream);
            }));

    expected = on_grid;
    for (size_t at = 0; at < grid.size(); ++at)
      expected[at / width_] += grid[at] * grid[at] / miller_.size();
    compare("add_density", expected,
            run({on_grid, list}, [&](const Pointers &p, ferry_stream *stream) {
              auto args = one_field<ferry_density_args>(p[1]);
              args.density = p[0];
              return ferry_pw_add_density(plan_, &args, 1.0 / miller_.size(), stream);
            }));

    expected = backward(times(on_list, forward(grid)));
    compare("convolve", expected,
            run({grid, grid, on_list}, [&](const Pointers &p, ferry_stream *stream) {
              auto args = one_field<ferry_convolve_args>(p[1]);
              args.output = p[0];
              args.kernel = p[2];
              return ferry_pw_convolve(plan_, &args, 1, stream);
            }));
  }

  // Each field is the same list, times a number of its own.
  void check_batch(int64_t bands) {
    const Reals list = noise(2 * miller_.size());
    const Reals grid = backward(list);
    const Reals potential = noise(points());
    const auto repeated = [&](const Reals &field) {
      Reals all;
      for (int64_t band = 0; band < bands; ++band) {
        for (const Real value : field)
          all.push_back(value * static_cast<Real>(1 + (static_cast<double>(band) / 64)));
      }
      return all;
    };
    const Reals lists = repeated(list);
    const Reals grids = repeated(grid);
    const int64_t length = std::ssize(miller_);
    compare("backward_many", grids,
            run({Reals(grids.size()), lists}, [&](const Pointers &p, ferry_stream *stream) {
              return ferry_pw_backward_many(plan_, bands, p[1], length, p[0], points(), 1, stream);
            }));
    compare("apply to a batch", repeated(forward(times(potential, grid))),
            run({lists, potential}, [&](const Pointers &p, ferry_stream *stream) {
              auto args = one_field<ferry_apply_args>(p[0]);
              args.count = bands;
              args.input_distance = args.output_distance = length;
              args.output = p[0];
              args.potential = p[1];
              return ferry_pw_apply(plan_, &args, 1, stream);
            }));
  }

  template <class Args>
  static Args one_field(const Real *input) {
    Args args{};
    args.struct_size = sizeof args;
    args.count = 1;
    args.input = input;
    return args;
  }

  // The field is real, or complex and twice as long as the factor.
  static Reals times(const Reals &factor, Reals field) {
    for (size_t at = 0; at < field.size(); ++at)
      field[at] *= factor[at * factor.size() / field.size()];
    return field;
  }

  void compare(const char *call, const Reals &expected, const Reals &got) {
    const double squares =
        std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0);
    const double rms = std::sqrt(squares / expected.size());
    for (size_t at = 0; at < got.size(); ++at) note(call, std::abs(got[at] - expected[at]) / rms);
  }

  void note(const char *call, double error) {
    worst_ = std::max(worst_, error);
    if (error <= tolerance) return;
    throw std::runtime_error(
        fmt::format("ferry_pw_{} of kind {} on {} x {} x {}, in {} precision and {} memory, is off "
                    "by {:.1e} with FERRY_GPU_FFT={}",
                    call, kind_, n_[0], n_[1], n_[2], is_single ? "single" : "double",
                    on_device_ ? "device" : "host", error, toolkit::read_text("FERRY_GPU_FFT")));
  }

  [[nodiscard]] int64_t points() const { return n_[0] * n_[1] * n_[2]; }
  [[nodiscard]] Dims point(int64_t at) const {
    return {at % n_[0], at / n_[0] % n_[1], at / n_[0] / n_[1]};
  }

  static Wide value(const Reals &array, size_t at, size_t width) {
    return {array[at * width], width == 2 ? array[(at * width) + 1] : 0};
  }

  // exp(+i G.r)
  [[nodiscard]] Wide wave(size_t g, int64_t at) const {
    const Dims r = point(at);
    Wide product = 1;
    for (size_t axis = 0; axis < 3; ++axis)
      product *= roots_[axis][(miller_[g][axis] + n_[axis]) * r[axis] % n_[axis]];
    return product;
  }

  Reals noise(size_t size) {
    Reals values(size);
    for (Real &x : values) x = std::uniform_real_distribution<Real>(-1, 1)(random_);
    return values;
  }

  [[nodiscard]] Reals forward(const Reals &grid) const {
    return run({Reals(2 * miller_.size()), grid}, [&](const Pointers &p, ferry_stream *stream) {
      return ferry_pw_forward(plan_, p[1], p[0], 1, stream);
    });
  }

  [[nodiscard]] Reals backward(const Reals &list) const {
    return run({Reals(width_ * points()), list}, [&](const Pointers &p, ferry_stream *stream) {
      return ferry_pw_backward(plan_, p[1], p[0], 1, stream);
    });
  }

  // Makes a call on the arrays, in the memory under test, and returns the first, which it writes.
  template <class Call>
  [[nodiscard]] Reals run(std::vector<Reals> arrays, const Call &call) const {
    Pointers pointers;
    if (!on_device_) {
      for (Reals &array : arrays) pointers.push_back(array.data());
      check(call(pointers, nullptr));
      return arrays[0];
    }
    std::vector<Mirror<Real>> mirrors;
    const Stream stream;
    for (const Reals &array : arrays) {
      const Mirror<Real> &mirror = mirrors.emplace_back(array.size());
      std::ranges::copy(array, mirror.host().begin());
      mirror.upload(stream);
      pointers.push_back(mirror.device().data());
    }
    check(call(pointers, stream.get()));
    mirrors[0].download(stream);
    stream.synchronize();
    return {mirrors[0].host().begin(), mirrors[0].host().end()};
  }

  Dims n_;
  int32_t kind_;
  size_t width_;
  std::mt19937_64 random_{1};
  std::array<std::vector<Wide>, 3> roots_;
  std::vector<Miller> miller_;
  ferry_pw_plan *plan_ = nullptr;
  bool on_device_ = false;
  double worst_ = 0;
};

// OpenCL compiles for each shape and precision, so single precision takes only one shape. The small
// sphere takes the vendor's FFT on its sticks alone.
void check_each_kind(Errors &worst) {
  constexpr Dims awkward{15, 17, 14};
  constexpr Dims usual{36, 32, 30};
  worst.in_double =
      std::max(worst.in_double, Check<double>(usual, FERRY_PW_COMPLEX, 0.5).worst_error(24));
  for (const int32_t kind : {FERRY_PW_REAL, FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX}) {
    worst.in_double =
        std::max({worst.in_double, Check<double>(awkward, kind).worst_error(),
                  Check<double>(usual, kind, kind == FERRY_PW_REAL_HALF ? 0.5 : 1).worst_error()});
    worst.in_single = std::max(worst.in_single, Check<float>(usual, kind).worst_error());
  }
}

}  // namespace

// A GPU's plans read FERRY_GPU_FFT as they are made.
Errors self_test() {
  Errors worst{};
  const std::string api = device_api();
  const std::string named = toolkit::lower_case(toolkit::read_text("FERRY_GPU_FFT"));
  if ((api != "cuda" && api != "hip" && api != "sim") || named != "auto") {
    check_each_kind(worst);
    return worst;
  }
  for (const char *route : {"vendor", "own"}) {
    setenv("FERRY_GPU_FFT", route, 1);
    check_each_kind(worst);
  }
  return worst;
}

}  // namespace ferry::info
