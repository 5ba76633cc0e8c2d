#include "layers/mpi/bands/model.hpp"

#include <bit>
#include <cmath>

#include "layers/mpi/bands/tables.hpp"

namespace ferry::mpi {
namespace {

// A usual cluster. Only the ratios matter, and those roughly.
constexpr double core_rate = 5e9;    // bytes a second, that one core copies
constexpr double node_rate = 100e9;  // that a node's memory carries
constexpr double card_rate = 25e9;   // that its network card does, each way
constexpr double message_time = 0.5e-6;
constexpr double point_time = 0.12e-9;  // of one transform of a complex wave, for each N log2 N

double real(int64_t value) {
  return static_cast<double>(value);
}

double whole_bytes(const Request &r, size_t operand) {
  const Tiling tiling = r.tiling(operand);
  return real(tiling.width * tiling.whole.all_rows() * r.operands[operand].layout.type.bytes());
}

// The greatest share of an operand, over an even one.
double imbalance(const Request &r, size_t operand) {
  const Tiling tiling = r.tiling(operand);
  return real(std::ranges::max(tiling.boxes, {}, &Box::all_rows).all_rows() *
              std::ssize(tiling.boxes)) /
         real(std::max<int64_t>(tiling.whole.all_rows(), 1));
}

// What a rank holds for each of its bands in a slot: the band, its messages, and the parts of the
// other ranks' bands.
double dealt_bytes(const Request &r, size_t operand, int64_t bands) {
  return real(bands * r.band) * whole_bytes(r, operand) *
         ((bands * r.band > 1 ? 2 : 1) + imbalance(r, operand));
}

// A rank's part of what a node holds once, and its messages.
double common_bytes(const Request &r, size_t operand) {
  const Nodes &nodes = r.plan().comm().nodes;
  const double bytes = whole_bytes(r, operand) * real(r.operands[operand].fields());
  const bool is_shared = nodes.can_share(static_cast<int64_t>(bytes));
  const double ranks =
      is_shared ? std::ranges::min(nodes.seats(), {}, &Nodes::Seat::ranks).ranks : 1;
  const double copies =
      r.operands[operand].is_written() ? 1 / ranks : 1 / real(std::ssize(nodes.seats()));
  return bytes * ((1 / ranks) + (imbalance(r, operand) * copies));
}

double sticks_bytes(const DistributedPlan &plan) {
  int64_t sticks = 0;
  for (const Holding &rank : plan.holdings()) sticks += rank.sticks;
  return real(sticks * plan.desc().n[2] * plan.shape().frequency.type.bytes());
}

double grid_bytes(const DistributedPlan &plan) {
  const auto &n = plan.desc().n;
  return real(n[0] * n[1] * n[2] * plan.shape().space.type.bytes());
}

// Of the host's transforms: the sticks of a band, or of one for each thread while those are small,
// and some planes for each thread. A small grid holds a band in each SIMD lane.
double transform_scratch(const Request &r, const DistributedPlan &plan, int64_t bands) {
  const double threads = real(std::ranges::max(plan.holdings(), {}, &Holding::threads).threads);
  const double sticks = 1.25 * real(r.band) * sticks_bytes(plan);
  const double planes = 6 * real(r.band) * grid_bytes(plan) / real(plan.desc().n[2]);
  const double lanes = bands > 1 && sticks < 1 << 20 ? 16 : 1;
  return (lanes * sticks * (sticks < 24 << 20 ? std::min(threads, real(bands)) : 1)) +
         (lanes * threads * planes);
}

// An all-to-all of `bytes`, between ranks that hold the fractions here(rank) and there(rank) of it.
double transfer_time(const Request &r, double bytes, const auto &here, const auto &there) {
  const auto seats = r.plan().comm().nodes.seats();
  std::vector<std::pair<double, double>> nodes(seats.size());
  double time = 0;
  for (size_t rank = 0; rank < seats.size(); ++rank) {
    const double a = here(rank);
    const double b = there(rank);
    time = std::max({time, a * (1 - b) / core_rate, b * (1 - a) / core_rate});
    nodes[seats[rank].node].first += a;
    nodes[seats[rank].node].second += b;
  }
  for (const auto &[a, b] : nodes)
    time = std::max(
        {time, a * (1 - b) / card_rate, b * (1 - a) / card_rate, (a + b - (a * b)) / node_rate});
  return bytes * time;
}

// Work and transfers of two rounds overlap in part.
double overlapped(double work, double wire, double rounds) {
  return rounds > 1 ? std::max(work, wire) + (std::min(work, wire) / 2) : work + wire;
}

bool bands_are_faster(const Request &r, const Deal &deal, std::span<const double> seconds) {
  const DistributedPlan &plan = r.plan();
  const auto &n = plan.desc().n;
  const auto holdings = plan.holdings();
  const bool sums = r.operands[1].is_shared;
  const double ways = sums ? 1 : 2;
  const double bands = real(r.count / r.band);
  const double band_time = ways * real(r.band) * point_time * grid_bytes(plan) / 16 *
                           std::log2(real(n[0] * n[1] * n[2]) + 1);
  const double fastest = std::ranges::min(seconds);
  const auto of_list = [&](size_t rank) {
    return real(holdings[rank].vectors) / real(plan.all_vectors());
  };
  const auto of_bands = [&](size_t rank) { return real(deal.shares()[rank]) / bands; };
  const auto of_planes = [&](size_t rank) { return real(plan.slabs()[rank].planes) / real(n[2]); };
  const double lists = ways * real(r.count) * whole_bytes(r, 0);
  const double sticks = ways * real(r.count) * sticks_bytes(plan);
  double by_bands = 0;
  double on_slabs = 0;
  for (size_t rank = 0; rank < holdings.size(); ++rank) {
    const double all = bands * band_time * seconds[rank] / fastest;
    by_bands = std::max(
        by_bands, (all * of_bands(rank)) + (lists * (of_bands(rank) + of_list(rank)) / core_rate));
    on_slabs = std::max(on_slabs, (all * ((0.8 * of_planes(rank)) + (0.3 * of_list(rank)))) +
                                      (sticks * (of_planes(rank) + of_list(rank)) / 2 / core_rate));
  }
  const double rounds = std::ceil(real(r.count) / real(plan.transpose().most_fields()));
  const double posting = 2 * ways * message_time * real(std::ssize(holdings) - 1);
  const size_t grid = sums ? 1 : 2;
  const double grids = whole_bytes(r, grid) * real(r.operands[grid].fields());
  // A sum is cleared and then added by every rank. Without a window, every rank's grid travels.
  const Nodes &nodes = plan.comm().nodes;
  const auto is_first = [&](size_t rank) {
    return nodes.can_share(static_cast<int64_t>(grids)) ? nodes.seats()[rank].place == 0
                                                        : deal.shares()[rank] > 0;
  };
  const auto copies =
      real(std::ranges::count_if(std::views::iota(size_t{0}, holdings.size()), is_first));
  const auto of_copies = [&](size_t rank) {
    return nodes.can_share(static_cast<int64_t>(grids)) ? 1 / (copies * nodes.seats()[rank].ranks)
                                                        : is_first(rank) / copies;
  };
  const double sharing =
      transfer_time(r, copies * grids, of_planes, of_copies) + (sums ? 2 * grids / core_rate : 0);
  return overlapped(by_bands, transfer_time(r, lists, of_list, of_bands), real(deal.rounds())) +
             (posting * real(deal.rounds())) + sharing <=
         overlapped(on_slabs, transfer_time(r, sticks, of_list, of_planes), rounds) +
             (posting * rounds);
}

// A rank's lists in one round stay in the cache. The host's small grids like eight bands at a time.
Proposal propose_bands(const Request &r, const Pacer &pacer, double bound) {
  const bool sums = r.operands[1].is_shared;
  const size_t grid = sums ? 1 : 2;
  const size_t second = sums || r.meanings[1].plan == 0 ? 0 : 1;
  const double longest =
      std::max(whole_bytes(r, 0) * imbalance(r, 0), whole_bytes(r, second) * imbalance(r, second));
  const auto fitting = static_cast<int64_t>((8 << 20) / (real(r.band) * longest));
  std::vector<int64_t> shares = pacer.share(r.count / r.band);
  int64_t step = std::min(fitting < 8 ? std::max<int64_t>(fitting, 1) : fitting / 8 * 8,
                          std::ranges::max(shares));
  bound -= common_bytes(r, grid) + (sums ? whole_bytes(r, 1) * real(r.operands[1].fields()) : 0);
  const auto scratch = [&] {
    return transform_scratch(r, r.plan(), step) +
           (second != 0 ? transform_scratch(r, r.plan_of(1), step) : 0);
  };
  const auto fits = [&] {
    return scratch() +
               (2 * (dealt_bytes(r, 0, step) + (second != 0 ? dealt_bytes(r, 1, step) : 0))) <=
           bound;
  };
  while (step > 1 && !fits()) step /= 2;
  Proposal proposal{Deal(std::move(shares), step), {}, fits(), static_cast<int64_t>(scratch())};
  proposal.is_faster = bands_are_faster(r, proposal.deal, pacer.seconds());
  return proposal;
}

// Times are in units of one pair. Each field of a tile is also moved, and transformed if it is a
// list. Among unlike ranks, the fastest takes several tiles in a round.
Proposal propose_tiles(const Request &r, const Pacer &pacer, double bound) {
  const DistributedPlan &plan = r.plan();
  Tiles tiles(r);
  if (tiles.columns() == 0) return {.is_faster = false};
  const auto [fastest, slowest] = std::ranges::minmax(pacer.seconds());
  const auto step = std::min<int64_t>(std::llround(std::ceil((slowest / fastest) - 0.1)), 8);
  double at_once = 0;
  for (const double seconds : pacer.seconds()) at_once += real(step) * fastest / seconds;
  const size_t orbitals = r.orbitals();
  const double returned = orbitals == 0 ? 2 : 1;  // ways that a column goes
  const double band_grids = real(r.band) * grid_bytes(plan);
  const double block = std::max(std::floor(real(toolkit::exchange_block_bytes) / band_grids), 1.0);
  const auto is_list = [&](size_t operand) { return r.meanings[operand].space == Space::list; };
  // The host has up to eight pairs under way, in 128 MiB. Each has a *seat*: its padded sticks.
  const double sticks = std::max(sticks_bytes(plan) * (plan.is_real() ? 2 : 1), 1.0);
  const double seat = 1.1 * sticks;
  const auto most_seats = static_cast<double>(
      std::bit_floor(static_cast<unsigned>(std::clamp((128 << 20) / sticks, 1.0, 8.0))));
  bound -= common_bytes(r, toolkit::kernel_operand);

  struct Choice {
    double excess = INFINITY;
    double time = INFINITY;
    Tiles::Size size{};
    bool overlaps = false;
    double scratch = 0;
  } best;
  for (const Tiles::Size &size : tiles.sizes()) {
    tiles.cut(size);
    const double rows = real(size.rows);
    const double columns = real(size.columns);
    const double grids = (is_list(0) ? 2 * std::min(rows, block) : 0) +
                         (is_list(orbitals) ? returned * std::min(columns, block) : 0);
    const double seats = std::min(most_seats, 2 * columns * std::min(rows, 2.0));
    const double scratch = (grids * band_grids) +
                           std::max(seats * seat, transform_scratch(r, r.plan_of(0), size.rows)) +
                           (seat / 2) + transform_scratch(r, plan, 1) -
                           (1.25 * real(r.band) * sticks_bytes(plan));
    const double slot = (2 * dealt_bytes(r, 0, step * size.rows)) +
                        (returned * dealt_bytes(r, orbitals, step * size.columns));
    const double passes = is_list(orbitals) && is_list(0) ? std::ceil(rows / block) : 1;
    const double tile = (rows * columns) + (0.4 * ((2 * rows) + (returned * columns * passes)));
    const double rounds = std::ceil(real(tiles.count()) / std::floor(at_once));
    for (const bool overlaps : {true, false}) {
      const double excess =
          std::max(scratch + (slot * (overlaps && rounds > 1 ? 2 : 1)) - bound, 0.0);
      const double time = real(step) * rounds * tile * (overlaps ? 1 : 1.03);
      if (std::pair(excess, time) < std::pair(best.excess, best.time))
        best = {excess, time, size, overlaps, scratch};
    }
  }
  tiles.cut(best.size);
  const double planes =
      real(std::ranges::max(plan.slabs(), {}, &Box::planes).planes) / real(plan.desc().n[2]);
  const double on_slabs =
      3 * planes * real(r.count / r.band) * real(tiles.columns()) * slowest / fastest;
  Deal deal(pacer.share(tiles.count()), step);
  return {std::move(deal), std::make_unique<Tiles>(std::move(tiles)), best.overlaps,
          static_cast<int64_t>(best.scratch), best.time <= on_slabs};
}

}  // namespace

Proposal propose(const Request &request, const Pacer &pacer, int64_t bound) {
  if (request.plan().comm().size() == 1) return {};
  return (request.has_pairs() ? propose_tiles : propose_bands)(
      request, pacer, real(bound - Tables::bytes_of(request)));
}

}  // namespace ferry::mpi
