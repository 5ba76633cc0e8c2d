#include "layers/mpi/schedule.hpp"

#include <fmt/ranges.h>

#include <climits>
#include <map>

#include "layers/mpi/checksum.hpp"
#include "layers/mpi/share.hpp"

namespace ferry::mpi {
namespace {

constexpr std::array<std::string_view, 3> schedules{"auto", "bands", "slabs"};

// Dealing takes a step for each band.
constexpr int64_t most_bands = int64_t{1} << 24;

// A rank's lists in one round stay in the cache. The host's small grids like eight bands at a time.
constexpr int64_t round_bytes = int64_t{8} << 20;

// Times, in units of one serial band on the rank at hand: of a band by either schedule, and of
// gathering or summing one whole grid.
constexpr double band_cost = 1.1;
constexpr double slab_cost = 1.45;
constexpr double gather_cost = 0.6;
constexpr double sum_cost = 1.2;

int64_t most_vectors(const Plan &plan) {
  return std::ranges::max(plan.holdings(), {}, &Holding::vectors).vectors;
}

// More than any backend's serial plan holds, with the copy of the list that the trials keep.
int64_t table_bytes(const Plan &plan) {
  const auto &n = plan.desc().n;
  return (32 * plan.all_vectors()) + (16 * n[0] * n[1]) + (256 * (n[0] + n[1] + n[2])) + 4096;
}

bool logs_choices() {
  const std::string level = toolkit::lower_case(toolkit::read_text("FERRY_LOG"));
  return level == "info" || level == "debug";
}

}  // namespace

Schedule::Schedule(const Request &request, Call call, const toolkit::Layout &grids)
    : request_(request), call_(call), rank_(request.plan.comm().rank()), reason_(choose(grids)) {
  if (reason_ != none) give_up(reason_);
}

void Schedule::give_up(Reason reason) {
  reason_ = reason;
  reserved_ = {};
}

Schedule::Reason Schedule::choose(const toolkit::Layout &grids) {
  const Plan &plan = request_.plan;
  const std::string_view asked = schedules[toolkit::read_choice("FERRY_MPI_SCHEDULE", schedules)];
  if (asked == "slabs") return setting;
  is_forced_ = asked == "bands";
  if (request_.count > most_bands ||
      3 * std::max(plan.all_vectors(), request_.target.all_vectors()) > INT_MAX)
    return past_bound;
  if (plan.all_vectors() == 0 || request_.target.all_vectors() == 0) return few_bands;

  const auto ranks = plan.holdings();
  is_mixed_ = std::ranges::count(ranks, ranks[0].kind, &Holding::kind) != std::ssize(ranks);
  const auto &n = plan.desc().n;
  const std::array<int64_t, 7> facts{
      static_cast<int64_t>(call_),     n[0], n[1], n[2], plan.desc().kind, request_.band,
      plan.desc().flags & FERRY_SINGLE};
  int64_t key = is_mixed_ ? checksum(std::span(facts)) : 0;
  for (size_t rank = 0; is_mixed_ && rank < ranks.size(); ++rank)
    key = checksum(std::span(&ranks[rank].kind, 1), key);
  // This is no use of the entry: a rank that has failed does not get here, and the orders must
  // agree.
  pace_ = {.key = key, .calls = 0, .seconds = std::vector<double>(ranks.size(), 1)};
  for (const auto &known : plan.comm().paces.newest_first()) {
    if (known.value.key == key) pace_ = known.value;
  }
  if (is_mixed_) timings_.resize(ranks.size());

  std::vector<int64_t> bands = shares();
  // Only whole bands show a rank's pace, so a call that is due takes them if there are enough.
  const bool is_timed = is_mixed_ && pace_.is_due() &&
                        (pace_.calls > 0 || request_.count / request_.band >= std::ssize(ranks));
  if (!is_forced_ && !is_timed && ranks.size() > 1 && slabs_are_faster(bands)) return few_bands;
  const int64_t longest = std::max({plan.all_vectors(), request_.target.all_vectors(),
                                    std::ssize(ranks) * most_vectors(plan),
                                    std::ssize(ranks) * most_vectors(request_.target)});
  const int64_t fitting = std::max<int64_t>(
      round_bytes / (request_.band * longest * plan.shape().frequency.type.bytes()), 1);
  deal_ = Deal(std::move(bands), fitting < 8 ? fitting : fitting / 8 * 8);

  int32_t chosen = 0;
  check(ferry_device_get(&chosen));
  if (chosen != plan.device() || chosen != request_.target.device()) return other_device;
  return reserve_memory(grids);
}

// On a call that is timed, some rank of each kind gets a band, so that a slow start is not held
// against it.
std::vector<int64_t> Schedule::shares() const {
  std::vector<double> speeds;
  speeds.reserve(pace_.seconds.size());
  for (const double seconds : pace_.seconds) speeds.push_back(1 / seconds);
  std::vector<int64_t> bands = share_evenly(request_.count / request_.band, speeds);
  if (!is_mixed_ || !pace_.is_due()) return bands;
  const auto ranks = request_.plan.holdings();
  std::map<int64_t, int64_t> of_kind;
  for (size_t rank = 0; rank < ranks.size(); ++rank) of_kind[ranks[rank].kind] += bands[rank];
  for (size_t rank = 0; rank < ranks.size(); ++rank) {
    const auto richest = std::ranges::max_element(bands);
    int64_t &of_richest = of_kind[ranks[richest - bands.begin()].kind];
    if (of_kind[ranks[rank].kind] > 0 || of_richest < 2) continue;
    --*richest;
    --of_richest;
    bands[rank] = of_kind[ranks[rank].kind] = 1;
  }
  return bands;
}

bool Schedule::slabs_are_faster(const std::vector<int64_t> &shares) const {
  const Plan &plan = request_.plan;
  const double grids =
      (request_.band == 2 ? 2 : 1) * (call_ == Call::apply ? gather_cost : sum_cost);
  const double bands_per_plane =
      static_cast<double>(request_.count) / static_cast<double>(request_.band * plan.desc().n[2]);
  double by_bands = 0;
  double on_slabs = 0;
  for (size_t rank = 0; rank < shares.size(); ++rank) {
    const double seconds = pace_.seconds[rank];
    by_bands = std::max(by_bands, band_cost * static_cast<double>(shares[rank]) * seconds);
    on_slabs = std::max(on_slabs, slab_cost * bands_per_plane *
                                      static_cast<double>(plan.slabs()[rank].planes) * seconds);
  }
  return on_slabs < by_bands + (grids * std::ranges::min(pace_.seconds));
}

// The arrays are the whole grids, the messages that carry them, and two slots of lists. A lone rank
// works on the caller's own.
Schedule::Reason Schedule::reserve_memory(const toolkit::Layout &grids) {
  const Plan &plan = request_.plan;
  const Plan &target = request_.target;
  const auto bound = static_cast<int64_t>(toolkit::read_bytes("FERRY_MPI_BAND_MEMORY"));
  const bool has_bands = deal_.shares()[rank_] > 0;
  const int64_t workers =
      std::ranges::count_if(deal_.shares(), [](int64_t bands) { return bands > 0; });
  const int64_t whole = has_bands ? grids.elements() : 0;
  const int64_t block = std::min<int64_t>(grids.axes[toolkit::Layout::batch].extent, 2) *
                        plan.shape().space.elements();
  const int64_t messages =
      (call_ == Call::apply ? block : workers * block) + (plan.has_rows() ? whole : 0);
  const int64_t lists =
      2 * request_.band *
      ((deal_.most_bands(rank_) *
        ((2 * plan.all_vectors()) + (&target != &plan ? 2 * target.all_vectors() : 0))) +
       (deal_.most_bands() * std::max(plan.desc().count, target.desc().count)));
  const bool is_alone = plan.comm().size() == 1;
  if (!is_alone && std::max({whole, messages, lists}) > INT_MAX) return past_bound;
  const int64_t arrays = is_alone ? 0
                                  : ((whole + messages) * grids.type.bytes()) +
                                        (lists * plan.shape().frequency.type.bytes());
  const int64_t tables =
      has_bands ? table_bytes(plan) + (&target != &plan ? table_bytes(target) : 0) : 0;
  if (arrays + tables > bound) return past_bound;
  if (has_bands) {
    reserved_[0] = reserve(&plan, table_bytes(plan), bound);
    reserved_[1] = reserve(&target, table_bytes(target), bound);
  }
  reserved_[2] = reserve(nullptr, arrays, bound);
  return reserved_[2] && (!has_bands || (reserved_[0] && reserved_[1])) ? none : past_bound;
}

ferry_pw_plan *Schedule::tables_of(size_t which) const {
  if (!reserved_[which]) return nullptr;
  const std::optional<PwPlan> &tables = reserved_[which]->tables;
  return tables ? tables->get() : nullptr;
}

Votes Schedule::votes() const {
  const int64_t size = request_.plan.comm().size();
  const bool lacks_tables = reserved_[0] && (whole_plan() == nullptr || whole_target() == nullptr);
  return {reason_ != none ? (reason_ * size) + (size - 1 - static_cast<int64_t>(rank_)) : 0,
          reason_ == none ? 1 : 0, lacks_tables ? 1 : 0};
}

// A whole list is rank 0's G vectors, then rank 1's, and so on. A rank that has no memory for it
// asks for slabs.
Votes Schedule::make_tables(Pass &pass) {
  for (size_t which = 0; which < (&request_.target != &request_.plan ? 2U : 1U); ++which) {
    const Plan &plan = which == 0 ? request_.plan : request_.target;
    const ferry_mpi_desc &desc = plan.desc();
    std::vector<Miller> list;
    softly(pass, [&] { list.resize(plan.all_vectors()); });
    if (const Votes now = pass.agree(votes()); now[0] != 0) return now;
    Transfer::Side &parts = plan.comm().transfers[0].received;
    int64_t offset = 0;
    for (size_t rank = 0; rank < plan.holdings().size(); offset += parts.counts[rank++])
      parts.set(rank, offset, 3 * plan.holdings()[rank].vectors);
    const int code =
        MPI_Allgatherv(desc.miller, parts.counts[rank_], MPI_INT32_T, list.data(),
                       parts.counts.data(), parts.offsets.data(), MPI_INT32_T, plan.comm().get());
    softly(pass, [&] {
      check_mpi(code, "MPI_Allgatherv");
      if (!reserved_[which] || reserved_[which]->tables) return;
      reserved_[which]->tables.emplace(
          std::to_array(desc.n), list, desc.kind, desc.flags,
          plan.comm().size() == 1 ? std::to_array(desc.padded_n) : Padding{});
    });
  }
  return pass.agree(votes());
}

// A kind's pace is the mean of its ranks that had bands.
void Schedule::update_pace() {
  if (!is_mixed_) return;
  Communicator &comm = request_.plan.comm();
  Pace *kept = comm.paces.find(pace_.key);
  if (pace_.is_due()) {
    if (kept == nullptr) Fault().attempt([&] { kept = &comm.paces.add(pace_.key, {}); });
    comm.gather(kept != nullptr ? seconds_ : -1, timings_.data());
    if (std::ranges::min(timings_) < 0) {
      comm.paces.take(pace_.key);
      return;
    }
    const auto ranks = request_.plan.holdings();
    for (size_t first = 0; first < ranks.size(); ++first) {
      const int64_t kind = ranks[first].kind;
      if (std::ranges::find(ranks, kind, &Holding::kind) !=
          ranks.begin() + static_cast<ptrdiff_t>(first))
        continue;
      double seconds = 0;
      int64_t bands = 0;
      for (size_t rank = first; rank < ranks.size(); ++rank) {
        seconds += ranks[rank].kind == kind ? timings_[rank] : 0;
        bands += ranks[rank].kind == kind ? deal_.shares()[rank] : 0;
      }
      for (size_t rank = first; rank < ranks.size() && bands > 0; ++rank) {
        if (ranks[rank].kind == kind)
          pace_.seconds[rank] = std::max(seconds / static_cast<double>(bands), 1e-9);
      }
    }
  }
  // A kind that has never had a band is taken to be as slow as the slowest.
  if (pace_.calls == 0) {
    const double slowest = std::ranges::max(
        pace_.seconds, {}, [](double seconds) { return seconds == 1 ? 0 : seconds; });
    std::ranges::replace(pace_.seconds, 1.0, slowest);
  }
  ++pace_.calls;
  if (kept != nullptr) *kept = std::move(pace_);
  comm.paces.take_beyond(16);
}

void Schedule::log(int64_t vote) const {
  if (rank_ != 0 || !logs_choices()) return;
  Communicator &comm = request_.plan.comm();
  const int64_t choice = vote != 0 ? vote : -2 - (checksum(std::span(deal_.shares())) / 2);
  if (std::exchange(comm.logged_choices[call_ == Call::apply ? 0 : 1], choice) == choice) return;
  const int64_t bands = request_.count / request_.band;
  if (vote == 0) {
    fmt::print(
        stderr, "ferry info: {} takes its {} bands whole, because {}. The ranks' shares are {}.\n",
        name_of(call_), bands, is_forced_ ? "FERRY_MPI_SCHEDULE says so" : "that should be faster",
        fmt::join(deal_.shares(), ", "));
    return;
  }
  const int64_t rank = comm.size() - 1 - (vote % comm.size());
  constexpr std::array reasons{"",
                               "finds that faster",
                               "has FERRY_MPI_SCHEDULE=slabs",
                               "has chosen another device than the plan's",
                               "would pass FERRY_MPI_BAND_MEMORY with whole bands",
                               "has no memory for whole bands"};
  fmt::print(stderr, "ferry info: {} takes its {} bands on slabs, because rank {} {}.\n",
             name_of(call_), bands, rank, reasons.at(vote / comm.size()));
}

}  // namespace ferry::mpi
