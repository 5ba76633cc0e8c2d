#include "layers/mpi/bands/schedule.hpp"

#include <fmt/ranges.h>

#include <climits>

#include "layers/mpi/bands/wholes.hpp"
#include "toolkit/variables.hpp"

namespace ferry::mpi {
namespace {

constexpr std::array<std::string_view, 3> schedules{"auto", "bands", "slabs"};

// Dealing takes a step for each band.
constexpr int64_t most_bands = int64_t{1} << 24;

bool is_against_bands(const Votes &votes) {
  return std::ranges::max(votes.against_bands) != 0;
}

int64_t miller_bytes(const DistributedPlan &plan) {
  return plan.all_vectors() * static_cast<int64_t>(sizeof(Miller));
}

}  // namespace

bool Schedule::has_choice(const Request &request) {
  return request.plan().comm().size() == 1 || request.has_pairs() ||
         (request.meanings[0].space == Space::list && !request.is_transform());
}

Schedule::Schedule(const Request &request)
    : pacer(request),
      budget{static_cast<int64_t>(toolkit::read_bytes("FERRY_MPI_BAND_MEMORY"))},
      r_(request),
      comm_(request.plan().comm()) {}

void Schedule::give_up(Reason reason) {
  reason_ = reason;
  tables = {};
  arrays_ = {};
}

// Runs a step that only bands need. If it lacks memory, that is a reason and no failure.
void Schedule::softly(Collective &call, const std::function<void()> &step) {
  Fault fault;
  fault.attempt(step);
  if (fault.status == FERRY_OUT_OF_MEMORY) {
    give_up(budget.spent > budget.bound ? past_bound : no_memory);
  } else {
    call.adopt(fault);
  }
}

Schedule::Reason Schedule::choose() {
  const std::string_view asked = schedules[toolkit::read_choice("FERRY_MPI_SCHEDULE", schedules)];
  if (asked == "slabs") return setting;
  is_forced_ = asked == "bands";
  int32_t chosen = 0;
  check(ferry_device_get(&chosen));
  for (const DistributedPlan *plan : r_.distributed) {
    if (r_.count > most_bands || 3 * plan->all_vectors() > INT_MAX) return past_bound;
    if (plan->all_vectors() == 0) return few_bands;
    if (plan->device() != chosen) return other_device;
  }
  proposal = propose(r_, pacer, budget.bound);
  if (std::ssize(proposal.deal.shares()) != comm_.size()) return few_bands;
  return is_forced_ || proposal.is_faster || pacer.wants_bands(r_.count / r_.band) ? none
                                                                                   : few_bands;
}

// The window holds a whole list while the tables are made, and counts in equal parts for a node's
// ranks.
void Schedule::prepare(Collective &call, const std::function<int64_t()> &build) {
  if (is_for_bands()) reason_ = choose();
  if (!is_for_bands()) {
    give_up(reason_);
    return;
  }
  const auto step = [&] {
    budget.spent = 0;
    window_bytes_ = build();
    const bool has_bands = proposal.deal.shares()[comm_.rank()] > 0;
    if (has_bands) budget.spend(proposal.scratch);
    const int64_t arrays = budget.spent;
    if (has_bands) tables.reserve(r_, budget);
    for (size_t i = 0; i < r_.distributed.size(); ++i) {
      const int64_t bytes = miller_bytes(*r_.distributed[i]);
      if (tables.lacks(i) && comm_.nodes.can_share(bytes))
        window_bytes_ = std::max(window_bytes_, bytes);
    }
    const int64_t window =
        std::max(window_bytes_, comm_.nodes.capacity()) / comm_.nodes.seats()[comm_.rank()].ranks;
    budget.spend(window);
    arrays_ = reserve(nullptr, arrays + window, budget.bound);
    if (!arrays_) budget.spend(budget.bound + 1);
  };
  softly(call, std::cref(step));
}

Votes Schedule::votes() const {
  Votes votes{.for_bands = is_for_bands() ? 1 : 0,
              .greatest_bound = budget.bound,
              .least_bound = INT64_MAX - budget.bound,
              .window_bytes = window_bytes_};
  if (!is_for_bands()) votes.against_bands.at(reason_) = comm_.size() - comm_.rank();
  for (size_t i = 0; i < r_.distributed.size(); ++i)
    votes.lacks_tables[i] = tables.lacks(i) ? 1 : 0;
  return votes;
}

// The rounds depend on the bound, so all ranks take the least.
bool Schedule::settle(Collective &call, const Votes &votes, const std::function<void()> &discard) {
  if (is_against_bands(votes) && !objections_) objections_ = votes;
  const int64_t least_bound = INT64_MAX - votes.least_bound;
  const bool lacks_window = votes.window_bytes > comm_.nodes.capacity();
  const auto *const lacking = std::ranges::find(votes.lacks_tables, 1);
  if (is_against_bands(votes) ? votes.for_bands == 0
                              : votes.greatest_bound == least_bound && !lacks_window &&
                                    lacking == votes.lacks_tables.end())
    return false;
  discard();
  arrays_.reset();
  if (is_against_bands(votes)) {
    give_up(is_for_bands() ? few_bands : reason_);
  } else if (votes.greatest_bound != least_bound) {
    budget.bound = least_bound;
  } else if (lacks_window) {
    comm_.nodes.grow(votes.window_bytes);
  } else {
    make_tables(call, lacking - votes.lacks_tables.begin());
  }
  return true;
}

// The indices travel as floats, and are only copied. None is large enough to pass for a mark.
void Schedule::make_tables(Collective &call, size_t index) {
  const DistributedPlan &plan = *r_.distributed[index];
  Tiling tiling = plan.tiling(Space::list);
  tiling.width = 3;
  const Operand own = Operand::per_field(
      "miller", plan.desc().miller,
      Layout::packed({.is_single = true, .is_complex = false}, 3 * plan.desc().count),
      toolkit::Role::read);
  std::optional<Wholes> wholes;
  std::list<Script> scripts;
  Operand whole = own;
  const auto make_room = [&] {
    budget.spent = 0;
    if (comm_.size() == 1) return;
    whole = wholes.emplace(Site(r_.plan(), r_, &budget).host(), proposal.deal.shares())
                .add_gathering(scripts, tiling, own);
  };
  call.local([&] { softly(call, std::cref(make_room)); });
  if (is_against_bands(call.agree(votes()))) return;
  for (const Script &script : scripts) call.run(script);
  const auto make = [&] { tables.make(index, r_, whole); };
  call.local([&] { softly(call, std::cref(make)); });
}

void Schedule::log(const char *call) const {
  if (comm_.rank() != 0 || r_.is_transform() ||
      (r_.meanings[0].space != Space::list && !r_.has_pairs()))
    return;
  const std::string level = toolkit::lower_case(toolkit::read_text("FERRY_LOG"));
  if (level != "info" && level != "debug") return;
  constexpr std::array reasons{"finds that faster", "has FERRY_MPI_SCHEDULE=slabs",
                               "has chosen another device than the plan's",
                               "would pass FERRY_MPI_BAND_MEMORY with whole bands",
                               "has no memory for whole bands"};
  std::string choice =
      fmt::format("whole, because {}. The ranks' shares are {}",
                  is_forced_ ? "FERRY_MPI_SCHEDULE says so" : "that should be faster",
                  fmt::join(proposal.deal.shares(), ", "));
  if (proposal.tiles) choice += " tiles of pairs";
  if (window_bytes_ == 0 && comm_.nodes.seats()[0].ranks > 1)
    choice += ". Shared memory is short, so each rank holds its own copies";
  for (size_t reason = 0; objections_ && reason < reasons.size(); ++reason) {
    if (const int64_t rank = comm_.size() - objections_->against_bands[reason]; rank < comm_.size())
      choice = fmt::format("on slabs, because rank {} {}", rank, reasons[reason]);
  }
  if (std::exchange(comm_.logged_choices[call], choice) != choice)
    fmt::print(stderr, "ferry info: {} takes its {} bands {}.\n", call, r_.count / r_.band, choice);
}

}  // namespace ferry::mpi
