// Tables and JSON.
#include <fmt/format.h>
#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "bench/sections.hpp"

namespace ferry::bench {

std::string machine() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  std::map<std::string, std::string> facts;
  for (std::string line; std::getline(cpuinfo, line) && !line.empty();) {
    const size_t colon = line.find(": ");
    if (colon != std::string::npos) facts[line.substr(0, line.find('\t'))] = line.substr(colon + 2);
  }
  ferry_device_info info{};
  info.struct_size = sizeof info;
  check(ferry_device_describe(&info));
  return fmt::format("{} (family {}, model {}), {}", facts["model name"], facts["cpu family"],
                     facts["model"], info.name);
}

void add_row(std::vector<Row> &rows, const std::string &workload, const std::string &grid,
             int threads, const Seconds &seconds) {
  const double own = seconds.at("ferry");
  double fastest = 0;
  fmt::print("{:<16}{:<12}{}t  ferry {:10.4f} ms |", workload, grid, threads, 1e3 * own);
  for (const auto &[name, time] : seconds) {
    if (name == "ferry") continue;
    fmt::print(" {} {:.2f}x", name, time / own);
    const bool is_peer = name != "copy" && name.find("ferry") == std::string::npos;
    if (is_peer && (fastest == 0 || time < fastest)) fastest = time;
  }
  fmt::print("\n");
  std::fflush(stdout);
  rows.push_back({.workload = workload,
                  .grid = grid,
                  .threads = threads,
                  .seconds = seconds,
                  .speedup = fastest / own});
}

std::vector<Summary> summarise(const std::vector<Row> &rows) {
  std::vector<Summary> summaries;
  for (const Row &first : rows) {
    const auto same = [&](const auto &other) {
      return other.workload == first.workload && other.threads == first.threads;
    };
    if (std::ranges::any_of(summaries, same)) continue;
    std::vector<double> speedups;
    const Row *thinnest = &first;
    for (const Row &row : rows) {
      if (!same(row)) continue;
      speedups.push_back(row.speedup);
      if (row.speedup < thinnest->speedup) thinnest = &row;
    }
    summaries.push_back({.workload = first.workload,
                         .threads = first.threads,
                         .mean = geometric_mean(speedups),
                         .thinnest = thinnest});
  }
  return summaries;
}

void print_summary(const std::vector<Row> &rows) {
  fmt::print("\nGeometric means of each contender's time over ferry's\n");
  for (const Summary &summary : summarise(rows)) {
    std::map<std::string, std::vector<double>> ratios;
    for (const Row &row : rows) {
      if (row.workload != summary.workload || row.threads != summary.threads) continue;
      for (const auto &[name, time] : row.seconds) {
        if (name != "ferry") ratios[name].push_back(time / row.seconds.at("ferry"));
      }
    }
    fmt::print("{:<16}{}t  ", summary.workload, summary.threads);
    if (summary.mean > 0) {
      fmt::print("fastest peer {:.2f}x, least {:.2f}x on {:<12}|", summary.mean,
                 summary.thinnest->speedup, summary.thinnest->grid);
    }
    for (const auto &[name, values] : ratios)
      fmt::print(" {} {:.2f}x", name, geometric_mean(values));
    fmt::print("\n");
  }
}

std::ofstream open_output(const std::string &path) {
  std::ofstream file(path);
  if (!file) throw std::runtime_error("cannot write " + path);
  return file;
}

void write_json(const std::vector<Row> &rows, const std::string &path) {
  std::vector<std::string> lines;
  for (const Row &row : rows) {
    std::vector<std::string> times;
    for (const auto &[name, time] : row.seconds)
      times.push_back(fmt::format("{:?}: {:.4e}", name, time));
    lines.push_back(fmt::format(
        R"({{"workload": {:?}, "grid": {:?}, "threads": {}, "speedup": {:.3f}, "seconds": {{{}}}}})",
        row.workload, row.grid, row.threads, row.speedup, fmt::join(times, ", ")));
  }
  std::ofstream json = open_output(path);
  fmt::print(json, "{{\"machine\": {:?}, \"rows\": [\n{}\n]}}\n", machine(),
             fmt::join(lines, ",\n"));
}

}  // namespace ferry::bench
