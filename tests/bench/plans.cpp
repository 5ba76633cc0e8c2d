// What a plan costs, on one thread. Memory is the pool's scratch, and what glibc's allocator has
// handed out for the tables.
#include <fmt/format.h>
#include <omp.h>

#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

void measure(const Workload &workload, const Dims &n, int rounds) {
  Problem p(workload, n);
  std::ranges::fill(p.grids, 1);
  check(ferry_finalize());
  const double before = allocated_bytes();
  const PwPlan plan(n, p.list, p.kind);
  const auto round_trip = [&] {
    check(ferry_pw_forward(plan.get(), p.grid(0), p.coefficients(0), p.scale(), nullptr));
    check(ferry_pw_backward(plan.get(), p.coefficients(0), p.grid(0), 1, nullptr));
  };
  round_trip();
  const double held = allocated_and_pooled_bytes() - before;
  Seconds seconds = race(
      {{"plan", [&] { const PwPlan another(n, p.list, p.kind); }}, {"trip", round_trip}}, rounds);
  fmt::print("{:<16}{:<13}{:>13.1f}{:>15.2f}{:>14.2f}\n", workload.name, to_string(n),
             seconds["plan"] / seconds["trip"],
             held / (8.0 * static_cast<double>(p.grid_doubles())),
             1e9 * seconds["trip"] * p.scale());
}

void measure_idle_plans(const Workload &workload) {
  constexpr int count = 500;
  const Dims n{100, 100, 100};
  const GList list = workload.list(n);
  std::vector<PwPlan> plans;
  plans.reserve(count);
  const double before = allocated_bytes();
  for (int i = 0; i < count; ++i) plans.emplace_back(n, list, workload.kind);
  fmt::print("{}: {} idle plans on {} take {:.1f} bytes per G vector\n", workload.name, count,
             to_string(n), (allocated_bytes() - before) / count / static_cast<double>(list.size()));
}

void measure_update(const Workload &workload, int64_t length, int rounds) {
  const Dims n{length, length, length};
  const GList list = workload.list(n);
  test::Values bands(16 * list.size());
  const std::vector<double> potential(test::points(n));
  PwPlan plan(n, list, workload.kind);
  const auto apply = [&] {
    plan.apply({.count = 16, .input = bands, .output = bands, .potential = potential}, 1);
  };
  Seconds seconds =
      race({{"update", [&] { plan.update(n, list, workload.kind); }}, {"apply", apply}}, rounds);
  fmt::print("{}: on {}, an update that changes nothing takes {:.2f}% of an apply to 16 bands\n",
             workload.name, to_string(n), 100 * seconds["update"] / seconds["apply"]);
}

}  // namespace

void measure_plans(const Options &options) {
  omp_set_num_threads(1);
  fmt::print("{:<29}{:>13}{:>15}{:>14}\n", "", "plan / trip", "memory / grid", "ns per point");
  for (const Workload &workload : workloads()) {
    if (workload.batch != 1 || workload.name.find(options.only) == std::string::npos) continue;
    for (const int64_t n : {60, 100, 216}) {
      if (n * n * n <= options.most_points) measure(workload, {n, n, n}, options.rounds);
    }
    if (!workload.name.starts_with("wave")) continue;
    measure_idle_plans(workload);
    for (const int64_t n : {18, 100}) measure_update(workload, n, options.rounds);
  }
}

}  // namespace ferry::bench
