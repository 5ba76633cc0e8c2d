// Distributed exact exchange, with one thread on each rank. A time is the slowest rank's.
#include <fmt/format.h>
#include <omp.h>

#include <ferry/mpi.hpp>

#include "bench/mpi/costs.hpp"
#include "bench/mpi/slab.hpp"
#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

// A list on all the ranks, and on each alone.
struct List {
  List(const Dims &n, GList vectors)
      : whole(std::move(vectors)),
        share(propose({"", FERRY_PW_COMPLEX, 1, {}, {}}, n, whole)),
        shared(n, {share.first_plane, share.planes}, share.list, FERRY_PW_COMPLEX, MPI_COMM_WORLD),
        serial(n, whole, FERRY_PW_COMPLEX) {}

  GList whole;
  Slab share;
  MpiPlan shared;
  PwPlan serial;
};

// A value depends on its cell alone, so that a share holds the same as the whole.
struct Arrays {
  Arrays(const Dims &n, int64_t count, const std::vector<int64_t> &cells, const GList &pairs)
      : bands(count), input(bands * cells.size()), output(input.size()), kernel(pairs.size()) {
    const test::Values noise = test::white_noise(test::points(n) + bands, 1);
    for (size_t at = 0; at < input.size(); ++at)
      input.data()[at] = noise[cells[at % cells.size()] + (at / cells.size())];
    std::ranges::transform(pairs, kernel.begin(), [](const test::Miller &g) {
      return 1 / (1.0 + (g[0] * g[0]) + (g[1] * g[1]) + (g[2] * g[2]));
    });
  }

  template <class Plan>
  void exchange(const Plan &pairs, const Plan *waves, int64_t count, bool with_itself) {
    ExchangeArgsFor<Plan> args{.count = count,
                               .input = input,
                               .output = output,
                               .band_plan = waves,
                               .kernel = kernel,
                               .with_itself = with_itself};
    if (!with_itself) args.orbital_count = bands, args.orbitals = input, args.orbital_plan = waves;
    pairs.exchange(args);
  }

  int64_t bands;
  Buffer<Complex> input;
  Buffer<Complex> output;
  Buffer<double> kernel;
};

Seconds race_pairs(const Dims &n, int64_t bands, bool has_lists, int rounds) {
  const List pairs(n, test::sphere(n, 0.5, -1));
  const List waves(n, test::sphere(n, 0.25, 0));
  const auto cells_of = [&](const GList &list, int64_t first_plane, int64_t planes) {
    std::vector<int64_t> cells(has_lists ? list.size() : n[0] * n[1] * planes);
    for (int64_t at = 0; at < std::ssize(cells); ++at)
      cells[at] = has_lists ? test::cell_of(list[at], n) : (n[0] * n[1] * first_plane) + at;
    return cells;
  };
  const auto all_cells = cells_of(waves.whole, 0, n[2]);
  const auto own_cells = cells_of(waves.share.list, waves.share.first_plane, waves.share.planes);
  Arrays whole(n, bands, all_cells, pairs.whole);
  Arrays own(n, bands, own_cells, pairs.share.list);
  const auto alone = [&](int64_t count) {
    whole.exchange(pairs.serial, has_lists ? &waves.serial : nullptr, count, false);
  };
  const auto together = [&](bool with_itself) {
    own.exchange(pairs.shared, has_lists ? &waves.shared : nullptr, bands, with_itself);
  };
  Contenders contenders{{"two sets", [&] { together(false); }},
                        {"with itself", [&] { together(true); }}};
  if (bands <= 16) contenders.push_back(on_slabs([&] { together(false); }));

  alone(bands);
  test::Values expected;
  test::Values box(test::points(n));
  for (int64_t band = 0; band < bands; ++band) {
    for (size_t at = 0; at < all_cells.size(); ++at)
      box[all_cells[at]] = whole.output.data()[(band * all_cells.size()) + at];
    for (const int64_t cell : own_cells) expected.push_back(box[cell]);
  }
  for (const Contender &contender : contenders) {
    std::ranges::fill(own.output, 0);
    contender.run();
    require_close(contender.name, {own.output.begin(), own.output.end()}, expected);
  }
  contenders.push_back({"no messages", [&] { alone(own_bands(bands)); }});
  return race(contenders, rounds);
}

}  // namespace

void time_mpi_pairs(const Options &options) {
  omp_set_num_threads(1);
  fmt::print("Times over that of the serial operator on each rank's share of the bands.\n");
  Costs costs;
  for (const std::string form : {"lists", "grids"}) {
    for (const auto &[bands, side] : {std::pair{16, 24}, {16, 45}, {16, 72}, {64, 40}}) {
      const Dims n{side, side, side};
      const std::string name = fmt::format("{}-{}", form, bands);
      if (name.find(options.only) != std::string::npos && test::points(n) <= options.most_points)
        costs.add(name, n, race_pairs(n, bands, form == "lists", options.rounds));
    }
  }
  costs.print_means();
  MPI_Finalize();
}

}  // namespace ferry::bench
