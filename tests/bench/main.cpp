#include <fmt/format.h>
#include <omp.h>

#include <cstdio>
#include <span>
#include <string_view>

#include "bench/sections.hpp"

using namespace ferry::bench;

namespace {

constexpr std::string_view usage =
    R"(usage: bench [SECTION] [options]
  SECTION is pw, single, operators, fft, boxes, shapes, mpi, drop-in, opencl, plans, device,
  overheads, pairs, pairs-growth, mpi-operators, mpi-pairs, trials or crowding
  --only TEXT      workloads whose name contains TEXT
  --threads N      N threads, in place of 1, 2, 4 and so on up to the machine's count
  --most-points N  skip larger grids
  --rounds N       samples of each contender (5)
  --other-grids    grids that the workloads do not list
  --no-peers       ferry alone, for profiling
  --against FILE   another libferry.so joins the round trips
  --json FILE      write the times
  --chart FILE     draw the summary as SVG
)";

const std::map<std::string, std::vector<Row> (*)(const Options &)> races{
#ifdef FERRY_BENCH_MPI
    {"mpi", time_mpi},
#endif
#ifdef FERRY_BENCH_OPENCL
    {"opencl", time_opencl},
#endif
    {"pw", time_plane_waves},
    {"single", time_single_precision},
    {"operators", time_operators},
    {"shapes", time_odd_shapes},
    {"fft", time_ffts},
    {"boxes", time_small_boxes},
    {"drop-in", time_drop_in},
    {"pairs", time_pairs}};

// Those that only print.
const std::map<std::string, void (*)(const Options &)> plain_sections{
#ifdef FERRY_BENCH_MPI
    {"mpi-operators", time_mpi_operators},
    {"mpi-pairs", time_mpi_pairs},
#endif
    {"trials", time_trials},
    {"crowding", time_crowding},
    {"task", run_task},
    {"plans", measure_plans},
    {"pairs-growth", measure_pair_growth},
    {"device", time_device},
    {"overheads", time_overheads}};

struct Command {
  std::string section = "pw";
  Options options;
  std::string json;
  std::string chart;
};

Command parse(std::span<char *> words) {
  Command command;
  const int most = std::max(omp_get_max_threads(), 2);
  for (int threads = 1; threads < most; threads *= 2) command.options.threads.push_back(threads);
  command.options.threads.push_back(most);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    const auto value = [&]() -> std::string {
      if (++i == words.size()) throw std::runtime_error(word + " needs a value");
      return words[i];
    };
    const auto number = [&] {
      const std::string text = value();
      const auto parsed = static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
      if (parsed < 1 || text != std::to_string(parsed)) {
        throw std::runtime_error(fmt::format("{} {}: give a positive number", word, text));
      }
      return parsed;
    };
    if (races.contains(word) || plain_sections.contains(word))
      command.section = word;
    else if (word == "--only")
      command.options.only = value();
    else if (word == "--threads")
      command.options.threads = {number()};
    else if (word == "--most-points")
      command.options.most_points = number();
    else if (word == "--rounds")
      command.options.rounds = number();
    else if (word == "--other-grids")
      command.options.grids = other_grids();
    else if (word == "--no-peers")
      command.options.peers = false;
    else if (word == "--against")
      command.options.against = value();
    else if (word == "--json")
      command.json = value();
    else if (word == "--chart")
      command.chart = value();
    else
      throw std::runtime_error(fmt::format("{} is unknown, or was not built\n{}", word, usage));
  }
  return command;
}

void run(const Command &command) {
#ifdef FERRY_BENCH_MPI
  if (command.section.starts_with("mpi")) start_mpi();
#endif
  if (command.section != "task") fmt::print("{}\n{}\n", machine(), describe_peers());
  if (plain_sections.contains(command.section)) {
    plain_sections.at(command.section)(command.options);
    return;
  }
  const std::vector<Row> rows = races.at(command.section)(command.options);
  if (rows.empty()) throw std::runtime_error("no case matches --only and --most-points");
  print_summary(rows);
  if (!command.json.empty()) write_json(rows, command.json);
  if (!command.chart.empty()) write_chart(rows, command.chart);
}

}  // namespace

int main(int argc, char **argv) {
  try {
    if (argc == 2 && std::string_view(argv[1]) == "--help") {
      fmt::print("{}", usage);
    } else {
      run(parse(std::span(argv, argc).subspan(1)));
    }
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
  }
}
