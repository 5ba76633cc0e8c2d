// Round trips on the chosen backend, beside what a code would do on the vendor's FFT without ferry,
// and beside the copies that pinned arrays cannot do without.
#include <fmt/format.h>

#include <algorithm>

#include "bench/baseline/baseline.hpp"
#include "bench/baseline/module.hpp"
#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

constexpr int64_t least_points_with_targets = 1000000;

struct Target {
  const char *what;
  double ratio;
  bool is_ceiling;
};

constexpr Target dense_target{"device pointers: CP2K's work on the device over ferry's", 2, false};
constexpr Target wave_target{"device pointers: a batched full FFT and gather over ferry", 1.5,
                             false};
constexpr Target pinned_target{"pinned pointers: ferry over the copies alone", 1.25, true};

struct Result {
  std::string workload;
  const Target *target;
  bool is_large;
  std::vector<double> ratios;
};

// Waves are given a real transform where they can use one. The rest follow CP2K.
void add_baselines(std::vector<Contender> &contenders, Problem &p, MakeBaseline *make,
                   bool is_wave) {
  int32_t device = 0;
  check(ferry_device_get(&device));
  for (const bool in_box_order : {false, true}) {
    const std::shared_ptr<Baseline> baseline(
        make({device, p.n, &p.list, p.kind, p.batch, !is_wave, in_box_order}));
    for (const bool pinned : {false, true}) {
      contenders.push_back(
          {pinned ? "pinned baseline" : "baseline", [=] { baseline->round_trip(pinned); }});
      p.verify(contenders.back().name, [&] {
        baseline->write(pinned, p.grids.data());
        contenders.back().run();
        baseline->read(pinned, p.grids.data(), p.lists.data());
      });
    }
  }
}

Seconds time_case(const Workload &workload, const Dims &n, MakeBaseline *make, int rounds) {
  Problem p(workload, n);
  const PwPlan plan(n, p.list, p.kind);
  const Mirror<double> grids(p.grids.size());
  const Mirror<Complex> lists(p.lists.size());
  const auto round_trip = [&](double *grid, Complex *list) {
    check(ferry_pw_forward_many(plan.get(), p.batch, grid, p.points(), list, p.count(), p.scale(),
                                nullptr));
    check(
        ferry_pw_backward_many(plan.get(), p.batch, list, p.count(), grid, p.points(), 1, nullptr));
  };
  std::vector<Contender> contenders;
  for (const bool on_device : {true, false}) {
    const std::span<double> grid = on_device ? grids.device() : grids.host();
    const std::span<Complex> list = on_device ? lists.device() : lists.host();
    contenders.push_back(
        {on_device ? "device" : "pinned", [=] { round_trip(grid.data(), list.data()); }});
    p.verify(contenders.back().name, [&] {
      copy(p.grids, grid);
      contenders.back().run();
      copy(grid, p.grids);
      copy(list, p.lists);
    });
  }
  // One field's result cannot leave before the field has arrived. A batch can use both ways at
  // once.
  const Stream up;
  const Stream other;
  const Stream &down = p.batch > 1 ? other : up;
  const auto exchange = [&](const auto &input, const auto &output) {
    input.upload(up);
    output.download(down);
    up.synchronize();
    down.synchronize();
  };
  contenders.push_back({"copies", [&] {
                          exchange(grids, lists);
                          exchange(lists, grids);
                        }});
  if (make != nullptr) add_baselines(contenders, p, make, workload.name.starts_with("wave"));
  return race(contenders, rounds);
}

void print_targets(const std::vector<Result> &results) {
  for (const bool is_large : {false, true}) {
    const char *heading = is_large ? "\nGrids of 100^3 points and up\n"
                                   : "\nSmaller grids, which are not held to the targets\n";
    for (const Result &result : results) {
      if (result.is_large != is_large) continue;
      const Target &target = *result.target;
      const auto [least, most] = std::ranges::minmax(result.ratios);
      fmt::print("{}{:<16}{:<58} mean {:5.2f}x, worst {:5.2f}x, target {} {}x\n",
                 std::exchange(heading, ""), result.workload, target.what,
                 geometric_mean(result.ratios), target.is_ceiling ? most : least,
                 target.is_ceiling ? "at most" : "at least", target.ratio);
    }
  }
}

}  // namespace

void time_device(const Options &options) {
  if (backend_name().starts_with("sim"))
    fmt::print("These are the simulator's times, and say nothing of a GPU.\n");
  auto *const make = load_from_baseline<MakeBaseline>("baseline", "ferry_make_baseline");
  std::vector<Result> results;
  for_each_case(options, [&](const Workload &workload, const Dims &n) {
    Seconds seconds = time_case(workload, n, make, options.rounds);
    // The baseline's memory is not ferry's, so it cannot take back what the pool keeps.
    check(ferry_pool_trim());
    fmt::print("{:<16}{:<12}", workload.name, to_string(n));
    for (const auto &[name, time] : seconds) fmt::print(" | {} {:8.3f} ms", name, 1e3 * time);
    fmt::print("\n");
    const bool is_large = test::points(n) >= least_points_with_targets;
    const auto note = [&](const Target &target, double ratio) {
      auto found = std::ranges::find_if(results, [&](const Result &result) {
        return result.workload == workload.name && result.target == &target &&
               result.is_large == is_large;
      });
      if (found == results.end())
        found = results.insert(found, {workload.name, &target, is_large, {}});
      found->ratios.push_back(ratio);
    };
    const bool is_wave = workload.name.starts_with("wave");
    if (make != nullptr && (!is_wave || workload.batch > 1))
      note(is_wave ? wave_target : dense_target, seconds["baseline"] / seconds["device"]);
    note(pinned_target, seconds["pinned"] / seconds["copies"]);
  });
  print_targets(results);
}

}  // namespace ferry::bench
