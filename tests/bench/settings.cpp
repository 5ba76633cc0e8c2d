// What a process's settings cost. ferry reads them once, so each contender is a process of its own.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

constexpr int64_t bands = 8;

// Seconds for a call on the first plan, once warm, and with making a new plan.
struct Times {
  double first;
  double warm;
  double new_plan;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// Runs `copies` of the task at once, and gives the greatest of their times.
Times in_processes(const std::string &settings, int64_t length, int copies = 1) {
  const std::string line = fmt::format(
      "env -u OMP_PROC_BIND -u OMP_NUM_THREADS {} '{}' task --most-points {}", settings,
      std::filesystem::read_symlink("/proc/self/exe").string(), length * length * length);
  std::vector<FILE *> pipes(copies);
  for (FILE *&pipe : pipes) pipe = popen(line.c_str(), "r");
  Times worst{};
  for (FILE *const pipe : pipes) {
    Times own{};
    if (pipe == nullptr ||
        // NOLINTNEXTLINE(*-unchecked-string-to-number-conversion): the task has written them
        std::fscanf(pipe, "%lf %lf %lf", &own.first, &own.warm, &own.new_plan) != 3)
      throw std::runtime_error(line + " has failed");
    pclose(pipe);
    worst = {std::max(worst.first, own.first), std::max(worst.warm, own.warm),
             std::max(worst.new_plan, own.new_plan)};
  }
  return worst;
}

// The contenders take turns, and each gets its best times.
std::vector<Times> in_turns(const std::vector<std::string> &settings, int64_t length, int rounds,
                            int copies = 1) {
  std::vector<Times> best(settings.size(), {INFINITY, INFINITY, INFINITY});
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < settings.size(); ++i) {
      const Times now = in_processes(settings[i], length, copies);
      best[i] = {std::min(best[i].first, now.first), std::min(best[i].warm, now.warm),
                 std::min(best[i].new_plan, now.new_plan)};
    }
  }
  return best;
}

}  // namespace

// Apply to waves on a cube, with host arrays.
void run_task(const Options &options) {
  const int64_t length = std::lround(std::cbrt(static_cast<double>(options.most_points)));
  const Dims n{length, length, length};
  const GList list = test::sphere(n, 0.25, 0);
  const test::Values input = test::white_noise(bands * list.size(), 1);
  test::Values output(input.size());
  const std::vector<double> potential(test::points(n), 1);
  const auto apply = [&](const PwPlan &plan) {
    plan.apply({.count = bands, .input = input, .output = output, .potential = potential}, 0.5);
  };
  const PwPlan plan(n, list, FERRY_PW_COMPLEX);
  const double first = time_once([&] { apply(plan); });
  int calls = 0;
  double spent = 0;
  for (; spent < 0.5 || calls < 3; ++calls) spent += time_once([&] { apply(plan); });
  std::vector<double> with_plan;
  double all = 0;
  while (all < 0.3 || with_plan.size() < 3)
    all += with_plan.emplace_back(time_once([&] { apply(PwPlan(n, list, FERRY_PW_COMPLEX)); }));
  fmt::print("{} {} {}\n", first, spent / calls, median(with_plan));
}

// With trials off, each side runs the route that it would have won with.
void time_trials(const Options &options) {
  fmt::print("Apply to {} waves in host memory, on {}.\n", bands, backend_name());
  for (const int64_t length : {24, 48}) {
    if (length * length * length > options.most_points) continue;
    const auto times =
        in_turns({"FERRY_PLACEMENT=auto", "FERRY_PLACEMENT=device", "FERRY_BACKEND=host",
                  "FERRY_PLACEMENT=device FERRY_VERIFY=off FERRY_GPU_FFT=vendor",
                  "FERRY_PLACEMENT=device FERRY_VERIFY=off FERRY_GPU_FFT=own"},
                 length, options.rounds);
    const Times &placed = times[0];
    const Times &tried = times[1];
    const Times &host = times[2];
    const Times &pinned =
        std::abs(times[3].warm - tried.warm) < std::abs(times[4].warm - tried.warm) ? times[3]
                                                                                    : times[4];
    fmt::print(
        "{}^3: the trials take {:.1f} calls on the slowest side. Over trials off, a later plan "
        "takes {:.3f} and a later call {:.3f}. "
        "With FERRY_PLACEMENT=auto, a call takes {:.3f} of the host's time.\n",
        length, placed.first / std::max({host.warm, times[3].warm, times[4].warm}),
        tried.new_plan / pinned.new_plan, tried.warm / pinned.warm, placed.warm / host.warm);
  }
}

void time_crowding(const Options &options) {
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  const std::string launched =
      fmt::format("OMPI_COMM_WORLD_LOCAL_RANK=0 OMPI_COMM_WORLD_LOCAL_SIZE={}", cores);
  fmt::print(
      "Apply to {} waves with no thread setting, over the time on one thread, on {} cores.\n",
      bands, cores);
  for (const int64_t length : {24, 48, 96}) {
    if (length * length * length > options.most_points) continue;
    const auto full = in_turns({"OMP_NUM_THREADS=1", launched, ""}, length, options.rounds, cores);
    const auto lone = in_turns({"OMP_NUM_THREADS=1", ""}, length, options.rounds);
    fmt::print(
        "{}^3: ranks that fill the node {:.2f}, such workers with no launcher {:.2f}, a lone "
        "process {:.2f}\n",
        length, full[1].warm / full[0].warm, full[2].warm / full[0].warm,
        lone[1].warm / lone[0].warm);
  }
}

}  // namespace ferry::bench
