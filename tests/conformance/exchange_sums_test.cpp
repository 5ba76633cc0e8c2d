// How an exchange's sums depend on the threads, and on the other bands of the call.
#include <cmath>
#include <ferry/ferry.hpp>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

using namespace ferry::test;
using ferry::detail::describe;

namespace {

constexpr Dims n{20, 18, 15};

// Noise on grids, as plain reals.
struct Bands {
  Bands(int32_t kind, int64_t fields)
      : reals(points(n) * (kind == FERRY_PW_COMPLEX ? 2 : 1)),
        plan(n, whole_box(n), kind),
        weights(fields, 1) {
    for (const Complex &value : white_noise(fields * reals, 1, true))
      values.push_back(value.real());
    for (const Miller &g : whole_box(n))
      kernel.push_back(1 / (1.0 + (g[0] * g[0]) + (g[1] * g[1]) + (g[2] * g[2])));
  }

  [[nodiscard]] std::span<double> field(std::vector<double> &all, int64_t index) const {
    return std::span(all).subspan(index * reals, reals);
  }

  // The first `orbitals` fields act on all, or with 0 the set acts on itself.
  [[nodiscard]] std::vector<double> exchange(int64_t orbitals, int32_t components = 1) const {
    std::vector<double> output(values.size(), NAN);
    const auto args = describe<ferry_exchange_args>([&](ferry_exchange_args &a) {
      a.count = std::ssize(weights), a.input = values.data(), a.output = output.data();
      a.input_distance = a.output_distance = points(n);
      a.weights = weights.data(), a.kernel = kernel.data(), a.components = components;
      a.with_itself = orbitals == 0 ? 1 : 0;
      if (orbitals == 0) return;
      a.orbital_count = orbitals, a.orbitals = values.data(), a.orbital_distance = points(n);
    });
    require_success(ferry_pw_exchange(plan.get(), &args, 1, nullptr));
    return output;
  }

  int64_t reals;
  ferry::PwPlan plan;
  std::vector<double> weights;
  std::vector<double> values;
  std::vector<double> kernel;
};

}  // namespace

#ifdef _OPENMP
TEST_CASE("an exchange is the same bit for bit on any number of threads", "[operators][exchange]") {
  Bands bands(GENERATE(as<int32_t>{}, FERRY_PW_REAL, FERRY_PW_COMPLEX), 10);
  bands.weights[2] = 0;
  const int usual = omp_get_max_threads();
  for (const int32_t components : {1, 2}) {
    for (const int64_t orbitals : {0, 8}) {
      omp_set_num_threads(1);
      const std::vector<double> alone = bands.exchange(orbitals, components);
      for (const int threads : {2, 3, 17}) {
        CAPTURE(components, orbitals, threads);
        omp_set_num_threads(threads);
        const bool same = bands.exchange(orbitals, components) == alone;
        CHECK(same);
      }
    }
  }
  omp_set_num_threads(usual);
}
#endif

// A band that is s times as large, with a weight over s^2, acts as before and gets s times as much.
TEST_CASE("in an exchange, a small band is as accurate as a large one", "[operators][exchange]") {
  Bands bands(GENERATE(as<int32_t>{}, FERRY_PW_REAL, FERRY_PW_COMPLEX), 5);
  const int64_t orbitals = GENERATE(0, 5);
  std::vector<double> expected = bands.exchange(orbitals);
  constexpr std::array sizes{1e9, 1.0, 1e-12, 3.0, 1e5};
  for (int64_t band = 0; band < 5; ++band) {
    for (double &value : bands.field(bands.values, band)) value *= sizes[band];
    bands.weights[band] /= sizes[band] * sizes[band];
  }
  std::vector<double> output = bands.exchange(orbitals);
  for (int64_t band = 0; band < 5; ++band) {
    const auto as_values = [&](std::vector<double> &all) {
      return Values(bands.field(all, band).begin(), bands.field(all, band).end());
    };
    const Values wanted = scaled(as_values(expected), sizes[band]);
    CHECK(rms_error(as_values(output), wanted) <= 1e-14 * rms(wanted));
  }
}

TEST_CASE("in an exchange of two sets, a NaN stays in its band", "[operators][exchange]") {
  Bands bands(GENERATE(as<int32_t>{}, FERRY_PW_REAL, FERRY_PW_COMPLEX), 6);
  bands.field(bands.values, 3)[7] = NAN;
  std::vector<double> output = bands.exchange(3);
  for (int64_t band = 0; band < 6; ++band) {
    const auto is_finite = [](double value) { return std::isfinite(value); };
    CHECK(std::ranges::all_of(bands.field(output, band), is_finite) == (band != 3));
  }
}
