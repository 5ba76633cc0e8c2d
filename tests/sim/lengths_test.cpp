// Every length that ferry's own GPU kernel takes, along each axis, against the defining sums. It
// uses only the public interface, so tests/gpu-check runs it on a card too.
#include <algorithm>
#include <cstring>
#include <ferry/ferry.hpp>

#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

using namespace ferry::test;

namespace {

bool is_supported(int64_t n) {
  for (const int64_t prime : {2, 3, 5, 7, 11, 13}) {
    while (n % prime == 0) n /= prime;
  }
  return n == 1;
}

Values times(Values values, const Values &factors) {
  std::ranges::transform(values, factors, values.begin(), std::multiplies{});
  return values;
}

// The arrays of a plan, which holds floats if it is single.
struct Arrays {
  bool is_single;

  // With room for doubles in either precision.
  [[nodiscard]] std::vector<double> of(const Values &values, bool is_real) const {
    std::vector<double> reals;
    for (const Complex &value : values) {
      reals.push_back(value.real());
      if (!is_real) reals.push_back(value.imag());
    }
    const std::vector<float> floats(reals.begin(), reals.end());
    if (is_single) std::memcpy(reals.data(), floats.data(), floats.size() * sizeof(float));
    return reals;
  }

  void require(const char *call, const Expected &expected, std::vector<double> reals, bool is_real,
               double transforms) const {
    std::vector<float> floats(reals.size());
    std::memcpy(floats.data(), reals.data(), floats.size() * sizeof(float));
    if (is_single) reals.assign(floats.begin(), floats.end());
    Values got;
    for (size_t at = 0; at < reals.size(); at += is_real ? 1 : 2)
      got.emplace_back(reals[at], is_real ? 0 : reals[at + 1]);
    CAPTURE(call, is_single);
    REQUIRE(expected.relative_error(got) <= (is_single ? 2e-6 : transforms * tolerance));
  }
};

void check_every_call(const Dims &n, int32_t kind, uint64_t seed) {
  CAPTURE(n, kind);
  const bool real = kind != FERRY_PW_COMPLEX;
  GList list = random_cells(n, 0.9, seed);
  if (kind == FERRY_PW_REAL_HALF) list = first_of_each_pair(list, n);
  const Values c = white_noise(list.size(), seed);
  const Values f = white_noise(points(n), seed + 1, real);
  const Values v = white_noise(points(n), seed + 2, true);
  const Expected grid = expected_grid(c, n, list, kind, 1);
  const Expected spectrum = expected_coefficients(f, n, list, 1);
  const Expected applied = expected_coefficients(times(grid.values, v), n, list, 1);
  const Expected convolved = expected_grid(times(spectrum.values, c), n, list, kind, 1);
  Expected density;
  for (const Complex &value : grid.values) density.values.emplace_back(std::norm(value));
  density.full_rms = rms(density.values);

  for (const bool is_single : {false, true}) {
    const Arrays arrays{is_single};
    const ferry::PwPlan owner(n, list, kind, is_single ? FERRY_SINGLE : 0);
    ferry_pw_plan *const plan = owner.get();
    const std::vector<double> coefficients = arrays.of(c, false);
    const std::vector<double> field = arrays.of(f, real);
    const std::vector<double> potential = arrays.of(v, true);
    std::vector<double> on_grid(field.size());
    std::vector<double> on_list(coefficients.size());
    std::vector<double> sum(potential.size());

    require_success(ferry_pw_backward(plan, coefficients.data(), on_grid.data(), 1, nullptr));
    arrays.require("backward", grid, on_grid, real, 1);
    require_success(ferry_pw_forward(plan, field.data(), on_list.data(), 1, nullptr));
    arrays.require("forward", spectrum, on_list, false, 1);

    const ferry_apply_args apply{sizeof apply,
                                 1,
                                 coefficients.data(),
                                 0,
                                 on_list.data(),
                                 0,
                                 potential.data(),
                                 nullptr,
                                 nullptr,
                                 0,
                                 FERRY_FACTOR_REAL,
                                 0,
                                 0};
    require_success(ferry_pw_apply(plan, &apply, 1, nullptr));
    arrays.require("apply", applied, on_list, false, 2);

    const ferry_density_args add{
        sizeof add, 1, coefficients.data(), 0, nullptr, sum.data(), FERRY_FACTOR_REAL, 0, 0};
    require_success(ferry_pw_add_density(plan, &add, 1, nullptr));
    arrays.require("density", density, sum, true, 2);

    const ferry_convolve_args convolve{
        sizeof convolve, 1, field.data(),         0, on_grid.data(), 0, coefficients.data(),
        nullptr,         0, FERRY_FACTOR_COMPLEX, 0};
    require_success(ferry_pw_convolve(plan, &convolve, 1, nullptr));
    arrays.require("convolve", convolved, on_grid, real, 2);
  }
}

}  // namespace

TEST_CASE("every supported length, along each axis, for each kind, precision and call",
          "[lengths]") {
  int lengths = 0;
  for (int64_t length = 1; length <= 512; ++length) {
    if (!is_supported(length)) continue;
    ++lengths;
    for (int64_t axis = 0; axis < 3; ++axis) {
      Dims n{};
      n[axis] = length;
      n[(axis + 1) % 3] = 3;
      n[(axis + 2) % 3] = 1 + (lengths % 2);
      for (const int32_t kind : {FERRY_PW_REAL, FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX})
        check_every_call(n, kind, (30 * length) + (9 * axis) + (3 * int64_t{kind}));
    }
  }
  CHECK(lengths == 169);
}

// These have the most lines for a stage to number, and the longest steps between a line's points.
TEST_CASE("the largest planes, in each direction", "[lengths]") {
  const auto [n, kind] = GENERATE(std::pair<Dims, int32_t>{{1, 507, 512}, FERRY_PW_COMPLEX},
                                  std::pair<Dims, int32_t>{{507, 1, 512}, FERRY_PW_COMPLEX},
                                  std::pair<Dims, int32_t>{{512, 507, 1}, FERRY_PW_REAL});
  check_every_call(n, kind, 1);
}
