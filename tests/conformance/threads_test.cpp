// Catch2's assertions are not thread-safe, so threads only compute, and are judged afterwards.
#include <ferry/ferry.hpp>
#include <functional>
#include <thread>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

using namespace ferry::test;

namespace {

constexpr Dims n{36, 30, 40};

// Round trips and operators, on plans that are shared between threads.
class SharedPlans {
 public:
  struct Result {
    Values coefficients;
    std::vector<double> grid;
    Values spectrum;
    Values applied;
    std::vector<double> density;
    std::vector<double> convolved;
    bool operator==(const Result &) const = default;
  };

  [[nodiscard]] Result run(uint64_t seed, int64_t count = 1) const {
    std::vector<double> grids;
    for (const Complex &value : white_noise(count * points(n), seed, true)) {
      grids.push_back(value.real());
    }
    const int64_t size = std::ssize(list_);
    const int64_t half = ((n[0] / 2) + 1) * n[1] * n[2];
    Result result{.coefficients = Values(count * size),
                  .grid = grids,
                  .spectrum = Values(count * half),
                  .applied = Values(count * size),
                  .density = std::vector<double>(points(n)),
                  .convolved = grids};
    pw_.forward_many(count, grids, points(n), result.coefficients, size);
    pw_.backward_many(count, result.coefficients, size, result.grid, points(n));
    fft_.forward_many(count, grids, points(n), result.spectrum, half);
    pw_.apply({.count = count,
               .input = result.coefficients,
               .output = result.applied,
               .potential = grids});
    pw_.add_density({.count = count, .input = result.coefficients, .density = result.density});
    pw_.convolve({.count = count,
                  .input = grids,
                  .output = result.convolved,
                  .kernel = result.applied,
                  .keep = 1});
    return result;
  }

  void require_right(const Result &result, uint64_t seed) const {
    const Values grid = white_noise(points(n), seed, true);
    REQUIRE(expected_coefficients(grid, n, list_, 1).relative_error(result.coefficients) <=
            tolerance);
    REQUIRE(expected_grid(result.coefficients, n, list_, FERRY_PW_REAL, 1)
                .relative_error({result.grid.begin(), result.grid.end()}) <= tolerance);
    const bool same_as_alone = result == run(seed);
    REQUIRE(same_as_alone);
  }

 private:
  GList list_ = sphere(n, 0.5, -1);
  ferry::PwPlan pw_{n, list_, FERRY_PW_REAL};
  ferry::FftPlan fft_{{n[0], n[1], n[2]}, FERRY_FFT_REAL};
};

}  // namespace

TEST_CASE("many threads share one plan", "[threads]") {
  const SharedPlans plans;
  std::vector<SharedPlans::Result> results(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (size_t t = 0; t < results.size(); ++t) {
      threads.emplace_back([&, t] {
        for (int repeat = 0; repeat < 4; ++repeat) results[t] = plans.run(t);
      });
    }
  }
  for (size_t t = 0; t < results.size(); ++t) plans.require_right(results[t], t);
}

#ifdef _OPENMP
TEST_CASE("calls from inside the caller's parallel region are right", "[threads]") {
  const SharedPlans plans;
  std::vector<SharedPlans::Result> results(6);
  // One thread makes fewer calls, so a barrier that bound to this team would hang.
#pragma omp parallel for num_threads(3) schedule(static, 2)
  for (int t = 0; t < 5; ++t) results[t] = plans.run(t);
#pragma omp parallel num_threads(3)
#pragma omp single
  results[5] = plans.run(5);
  for (size_t t = 0; t < results.size(); ++t) plans.require_right(results[t], t);
}

TEST_CASE("results are the same bit for bit on any number of threads", "[threads]") {
  const SharedPlans plans;
  const int usual = omp_get_max_threads();
  for (const int64_t count : {1, 7}) {
    omp_set_num_threads(1);
    const SharedPlans::Result alone = plans.run(1, count);
    for (const int threads : {2, 3, 5, 16, 64, 192}) {
      CAPTURE(count, threads);
      omp_set_num_threads(threads);
      const bool same = plans.run(1, count) == alone;
      CHECK(same);
    }
  }
  omp_set_num_threads(usual);
}

TEST_CASE("long lines, thin grids and slabs repeat bit for bit on any number of threads",
          "[threads]") {
  const int usual = omp_get_max_threads();
  const Values input = white_noise(65537, 1);
  const auto check_repeats = [&](const std::function<void(Values &)> &run) {
    Values alone(input.size());
    omp_set_num_threads(1);
    run(alone);
    for (const int threads : {2, 3, 64}) {
      Values shared(input.size());
      omp_set_num_threads(threads);
      run(shared);
      const bool same = shared == alone;
      CHECK(same);
    }
  };
  for (const int32_t kind : {FERRY_FFT_COMPLEX, FERRY_FFT_REAL}) {
    for (const Dims &m : {Dims{65536, 1, 1}, Dims{30011, 1, 1}, Dims{9000, 3, 2}, Dims{2, 3, 9000},
                          Dims{25, 47, 33}, Dims{37, 25, 45}}) {
      CAPTURE(kind, m);
      const ferry::FftPlan plan({m[0], m[1], m[2]}, kind, FERRY_ON_HOST);
      for (const auto call : {ferry_fft_forward, ferry_fft_backward}) {
        check_repeats([&](Values &to) {
          require_success(call(plan.get(), input.data(), to.data(), nullptr));
        });
      }
    }
    const ferry::PartialPlan slab(37, {45, 36}, kind, nullptr, FERRY_ON_HOST);
    for (const auto call : {ferry_partial_forward, ferry_partial_backward}) {
      check_repeats([&](Values &to) {
        require_success(call(slab.get(), input.data(), to.data(), 1, nullptr));
      });
    }
  }
  omp_set_num_threads(usual);
}

namespace {
int private_value = 0;
#pragma omp threadprivate(private_value)
}  // namespace

// The grid has work for fewer threads than the caller has.
TEST_CASE("a call leaves the caller's threadprivate data alone", "[threads]") {
  const SharedPlans plans;
  const int usual = omp_get_max_threads();
  omp_set_num_threads(24);
#pragma omp parallel
  private_value = 1 + omp_get_thread_num();
  plans.require_right(plans.run(1), 1);
  int lost = 0;
#pragma omp parallel reduction(+ : lost)
  lost += private_value != 1 + omp_get_thread_num() ? 1 : 0;
  CHECK(lost == 0);
  CHECK(omp_get_max_threads() == 24);
  omp_set_num_threads(usual);
}

TEST_CASE("threads that get no work get no scratch", "[threads]") {
  const Dims flat{512, 512, 1};
  const ferry::PwPlan planes(flat, sphere(flat, 0.5, 0), FERRY_PW_COMPLEX, FERRY_ON_HOST);
  const ferry::FftPlan line({1 << 18}, FERRY_FFT_COMPLEX, FERRY_ON_HOST);
  const ferry::FftPlan prime({65537}, FERRY_FFT_COMPLEX, FERRY_ON_HOST);
  const Values grid(points(flat), 1.0);
  Values result(points(flat));
  const int usual = omp_get_max_threads();
  const auto held_by = [&](const auto &plan, int threads) {
    omp_set_num_threads(threads);
    require_success(ferry_pool_trim());
    const uint64_t before = pool_stats(FERRY_MEMORY_HOST).held;
    plan.forward(grid, result);
    return pool_stats(FERRY_MEMORY_HOST).held - before;
  };
  for (const int threads : {64, 192}) {
    CHECK(held_by(planes, threads) <= 2 * held_by(planes, 1));
    CHECK(held_by(line, threads) <= 3 * held_by(line, 1));
    CHECK(held_by(prime, threads) <= 3 * held_by(prime, 1));
  }
  omp_set_num_threads(usual);
}
#endif
