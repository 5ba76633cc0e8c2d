#include "layers/mpi/bands/schedule.hpp"

#include <fmt/ranges.h>

#include <climits>

#include "layers/mpi/bands/model.hpp"

namespace ferry::mpi {
namespace {

constexpr std::array<std::string_view, 3> schedules{"auto", "bands", "slabs"};

// Dealing takes a step for each band.
constexpr int64_t most_bands = int64_t{1} << 24;

// More than any backend's serial plan holds, with the copy of the list that the trials keep.
int64_t table_bytes(const DistributedPlan &plan) {
  const auto &n = plan.desc().n;
  return (32 * plan.all_vectors()) + (16 * n[0] * n[1]) + (256 * (n[0] + n[1] + n[2])) + 4096;
}

}  // namespace

bool Schedule::has_choice(const Request &request) {
  return request.plan().comm().size() == 1 ||
         (request.meanings[0].space == Space::list && !request.is_transform());
}

Schedule::Schedule(const Request &request)
    : pacer(request), r_(request), rank_(request.plan().comm().rank()), reason_(choose()) {}

void Schedule::give_up(Reason reason) {
  reason_ = reason;
  tables_ = {};
  arrays_ = {};
}

Schedule::Reason Schedule::choose() {
  const std::string_view asked = schedules[toolkit::read_choice("FERRY_MPI_SCHEDULE", schedules)];
  if (asked == "slabs") return setting;
  is_forced_ = asked == "bands";
  budget.bound = static_cast<int64_t>(toolkit::read_bytes("FERRY_MPI_BAND_MEMORY"));
  int32_t chosen = 0;
  check(ferry_device_get(&chosen));
  for (const DistributedPlan *plan : r_.distributed) {
    if (r_.count > most_bands || 3 * plan->all_vectors() > INT_MAX) return past_bound;
    if (plan->all_vectors() == 0) return few_bands;
    if (plan->device() != chosen) return other_device;
  }
  const int64_t bands = r_.count / r_.band;
  deal = Deal(pacer.share(bands), bands_in_round(r_));
  const bool is_open = !is_forced_ && !pacer.wants_bands(bands) && deal.shares().size() > 1;
  return is_open && slabs_are_faster(r_, deal.shares(), pacer.seconds()) ? few_bands : none;
}

void Schedule::reserve_memory() {
  const int64_t arrays = budget.spent;
  const size_t plans = deal.shares()[rank_] > 0 ? r_.distributed.size() : 0;
  for (size_t i = 0; i < plans; ++i) {
    if (std::find(r_.distributed.begin(), &r_.distributed[i], r_.distributed[i]) ==
        &r_.distributed[i])
      budget.spend(table_bytes(*r_.distributed[i]));
  }
  const auto take = [&](const void *owner, int64_t bytes) {
    std::shared_ptr<Reserved> room = reserve(owner, bytes, budget.bound);
    if (!room) budget.spend(budget.bound + 1);
    return room;
  };
  for (size_t i = 0; i < plans; ++i)
    tables_[i] = take(r_.distributed[i], table_bytes(*r_.distributed[i]));
  arrays_ = take(nullptr, arrays);
}

Votes Schedule::votes() const {
  Votes votes{.for_bands = is_for_bands() ? 1 : 0};
  if (!is_for_bands())
    votes.against_bands.at(reason_) = r_.plan().comm().size() - static_cast<int64_t>(rank_);
  for (const auto &room : tables_) votes.lacks_tables |= room && !room->tables ? 1 : 0;
  return votes;
}

Votes Schedule::make_tables(Collective &call) {
  for (size_t i = 0; i < r_.distributed.size(); ++i) {
    const DistributedPlan &plan = *r_.distributed[i];
    const ferry_mpi_desc &desc = plan.desc();
    std::vector<Miller> list;
    softly(call, [&] { list.resize(plan.all_vectors()); });
    if (const Votes now = call.agree(votes()); is_against_bands(now)) return now;
    Transfer::Messages &parts = plan.comm().transfers[0].received;
    const auto boxes = plan.tiling(Space::list).boxes;
    for (size_t rank = 0; rank < boxes.size(); ++rank)
      parts.set(rank, 3 * boxes[rank].first_plane, 3 * boxes[rank].planes);
    const int code =
        MPI_Allgatherv(desc.miller, parts.counts[rank_], MPI_INT32_T, list.data(),
                       parts.counts.data(), parts.offsets.data(), MPI_INT32_T, plan.comm().get());
    softly(call, [&] {
      check_mpi(code, "MPI_Allgatherv");
      if (!tables_[i] || tables_[i]->tables) return;
      tables_[i]->tables.emplace(std::to_array(desc.n), list, desc.kind, desc.flags,
                                 boxes.size() == 1 ? std::to_array(desc.padded_n) : Padding{});
    });
  }
  return call.agree(votes());
}

void Schedule::compute(const toolkit::Part *part, ferry_stream *stream) {
  std::array<ferry_pw_plan *, 3> plans{};
  for (size_t i = 0; i < r_.distributed.size(); ++i) plans[i] = tables_[i]->tables.value().get();
  const auto run = [&] { return r_.serial(r_, plans, part, stream); };
  pacer.time(std::cref(run));
}

void Schedule::log(const char *call, const Votes &votes) const {
  if (rank_ != 0 || r_.meanings[0].space != Space::list || r_.is_transform()) return;
  const std::string level = toolkit::lower_case(toolkit::read_text("FERRY_LOG"));
  if (level != "info" && level != "debug") return;
  constexpr std::array reasons{"finds that faster", "has FERRY_MPI_SCHEDULE=slabs",
                               "has chosen another device than the plan's",
                               "would pass FERRY_MPI_BAND_MEMORY with whole bands",
                               "has no memory for whole bands"};
  Communicator &comm = r_.plan().comm();
  std::string choice =
      fmt::format("whole, because {}. The ranks' shares are {}",
                  is_forced_ ? "FERRY_MPI_SCHEDULE says so" : "that should be faster",
                  fmt::join(deal.shares(), ", "));
  for (size_t reason = 0; reason < reasons.size(); ++reason) {
    if (const int64_t rank = comm.size() - votes.against_bands[reason]; rank < comm.size())
      choice = fmt::format("on slabs, because rank {} {}", rank, reasons[reason]);
  }
  if (std::exchange(comm.logged_choices[call], choice) != choice)
    fmt::print(stderr, "ferry info: {} takes its {} bands {}.\n", call, r_.count / r_.band, choice);
}

}  // namespace ferry::mpi
