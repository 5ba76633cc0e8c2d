// gpu-bench: ferry's two GPU routes against the plain vendor recipe, in one run.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include "bench/baseline/contest.hpp"
#include "bench/baseline/module.hpp"
#include "toolkit/variables.hpp"

using namespace ferry::bench;

namespace {

constexpr std::string_view usage =
    R"(usage: gpu-bench [--sweep] [LENGTH...]
Times complex waves, in batches of 16, on cubic grids of these lengths (60 75 100 128 160 200).
Exchange takes four orbitals.
  --sweep  try the tuning choices of ferry's own kernel, in place of the race
)";

constexpr int64_t bands = 16;
constexpr int rounds = 5;

struct Row {
  const char *name;
  Job job;
  ferry_memtype place;
  double target;  // of the own route over the recipe, or 0 for none
};

constexpr std::array<Row, 9> rows{{{"apply, device", Job::apply, FERRY_MEMORY_DEVICE, 3.5},
                                   {"density, device", Job::density, FERRY_MEMORY_DEVICE, 3.5},
                                   {"round trip, device", Job::round_trip, FERRY_MEMORY_DEVICE, 2},
                                   {"apply, pinned", Job::apply, FERRY_MEMORY_PINNED, 0},
                                   {"density, pinned", Job::density, FERRY_MEMORY_PINNED, 0},
                                   {"apply, pageable", Job::apply, FERRY_MEMORY_HOST, 0},
                                   {"density, pageable", Job::density, FERRY_MEMORY_HOST, 0},
                                   {"exchange, device", Job::exchange, FERRY_MEMORY_DEVICE, 0},
                                   {"exchange, pageable", Job::exchange, FERRY_MEMORY_HOST, 0}}};

// Bytes read and written in a second, by a copy that is much larger than the cache.
double copy_bandwidth(bool is_simulated) {
  const size_t bytes = size_t{is_simulated ? 4U : 512U} << 20U;
  const ferry::Buffer<char> from(bytes, FERRY_MEMORY_DEVICE);
  ferry::Buffer<char> to(bytes, FERRY_MEMORY_DEVICE);
  return 2.0 * bytes / race({{"copy", [&] { ferry::copy(from, to); }}}, rounds)["copy"];
}

void race_routes(std::span<const int64_t> lengths, MakeWaveRecipe *make, double bandwidth) {
  fmt::print(
      "A copy on the device moves {:.0f} GB/s. For one band, each way shows its time, the MB that "
      "it moves\n"
      "on the device by count, and that rate as a share of the copy's. Then comes its speed over "
      "the recipe's.\n",
      bandwidth / 1e9);
  std::array<std::map<std::string, std::vector<double>>, rows.size()> speeds;
  for (const int64_t length : lengths) {
    ferry::check(ferry_pool_trim());
    Contest contest(length, bands, make);
    for (size_t i = 0; i < rows.size(); ++i) {
      std::vector contenders{contest.recipe(rows[i].job, rows[i].place)};
      for (const char *route : {"vendor", "own"})
        contenders.push_back(
            contest.ferry(route, {{"FERRY_GPU_FFT", route}}, rows[i].job, rows[i].place));
      Seconds seconds = race(contenders, rounds);
      auto bytes = contest.bytes_moved(rows[i].job);
      fmt::print("{:3}^3 {:<18}", length, rows[i].name);
      for (const char *name : {"recipe", "vendor", "own"}) {
        const double time = seconds[name] / bands;
        speeds[i][name].push_back(seconds["recipe"] / seconds[name]);
        fmt::print(" | {} {:8.1f} us {:6.1f} MB {:3.0f}% {:5.2f}x", name, 1e6 * time,
                   bytes[name] / 1e6, 100 * bytes[name] / time / bandwidth, speeds[i][name].back());
      }
      fmt::print("\n");
      std::fflush(stdout);
    }
  }
  fmt::print("\nSpeed over the recipe's, as a geometric mean\n");
  for (size_t i = 0; i < rows.size(); ++i) {
    fmt::print("{:<18} vendor {:5.2f}x, own {:5.2f}x, own at worst {:5.2f}x{}\n", rows[i].name,
               geometric_mean(speeds[i]["vendor"]), geometric_mean(speeds[i]["own"]),
               std::ranges::min(speeds[i]["own"]),
               rows[i].target > 0 ? fmt::format(", target {}x", rows[i].target) : "");
  }
}

void sweep(std::span<const int64_t> lengths, MakeWaveRecipe *make) {
  fmt::print(
      "The speed of each choice over the default's, fastest first. A choice is "
      "FERRY_GPU_THREADS/_LINES/_BANDS/_RADICES, and ferry picks the rest for each axis.\n");
  for (const int64_t length : lengths) {
    ferry::check(ferry_pool_trim());
    Contest contest(length, bands, make);
    for (const Row &row : std::span(rows).first(2)) {
      std::vector contenders{
          contest.ferry("default", {{"FERRY_GPU_FFT", "own"}}, row.job, row.place)};
      const auto add = [&](const char *threads, const char *lines, const char *step,
                           const char *radices) {
        contenders.push_back(
            contest.ferry(fmt::format("{}/{}/{}/{}", threads, lines, step, radices),
                          {{"FERRY_GPU_FFT", "own"},
                           {"FERRY_GPU_THREADS", threads},
                           {"FERRY_GPU_LINES", lines},
                           {"FERRY_GPU_BANDS", step},
                           {"FERRY_GPU_RADICES", radices}},
                          row.job, row.place));
      };
      for (const char *threads : {"32", "64", "96", "128", "160", "192", "256"})
        add(threads, "", "", "");
      for (const char *lines : {"4", "6", "8", "12", "16", "24", "32"}) add("", lines, "", "");
      for (const char *step : {"2", "4"}) add("", "", step, "");
      for (const char *radices : {"small", "large"}) add("", "", "", radices);
      Seconds seconds = race(contenders, 3);
      std::multimap<double, std::string> by_time;
      for (const auto &[name, time] : seconds) by_time.emplace(time, name);
      fmt::print("{:3}^3 {:<16}", length, row.name);
      for (const auto &[time, name] : by_time)
        fmt::print(" {} {:.2f}x", name, seconds["default"] / time);
      fmt::print("\n");
      std::fflush(stdout);
    }
  }
}

void run(std::span<char *> words) {
  bool sweeps = false;
  std::vector<int64_t> lengths;
  for (const std::string_view word : words) {
    const int32_t length = ferry::toolkit::to_integer(word).value_or(0);
    if (word == "--sweep") {
      sweeps = true;
    } else if (length >= 4 && length <= 400) {
      lengths.push_back(length);
    } else {
      throw std::runtime_error(
          fmt::format("{} is neither an option nor a length from 4 to 400\n{}", word, usage));
    }
  }
  if (lengths.empty()) lengths = {60, 75, 100, 128, 160, 200};
  auto *const make = load_from_baseline<MakeWaveRecipe>(".", "ferry_make_wave_recipe");
  if (make == nullptr) throw std::runtime_error("set FERRY_BACKEND to cuda, hip or sim");
  ferry_device_info device{};
  device.struct_size = sizeof device;
  ferry::check(ferry_device_describe(&device));
  const bool is_simulated = ferry::backend_name().starts_with("sim");
  fmt::print("{}{}\n", static_cast<const char *>(device.name),
             is_simulated ? ". These are the simulator's times, and say nothing of a GPU." : "");
  sweeps ? sweep(lengths, make) : race_routes(lengths, make, copy_bandwidth(is_simulated));
}

}  // namespace

int main(int argc, char **argv) {
  try {
    if (argc == 2 && std::string_view(argv[1]) == "--help") {
      fmt::print("{}", usage);
    } else {
      run(std::span(argv, argc).subspan(1));
    }
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "gpu-bench: %s\n", error.what());
    return 1;
  }
}
