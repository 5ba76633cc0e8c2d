#include "layers/mpi/run.hpp"

#include "layers/mpi/bands/bands.hpp"
#include "layers/mpi/slabs/slabs.hpp"

namespace ferry::mpi {

// A rank on which the arguments or the memory fail goes straight to the first agreement, where the
// others meet it. Only a change of schedule, or a lack of tables, takes another before the last.
void run_call(const char *name, const DistributedPlan &plan, ferry_stream *stream,
              const std::function<Request()> &read) {
  Collective call(plan.comm(), name, stream);
  Request request;
  std::optional<Schedule> schedule;
  std::unique_ptr<PreparedCall> prepared;
  const auto take_slabs = [&] {
    prepared.reset();
    prepared = std::make_unique<OnSlabs>(request);
  };
  call.local([&] {
    request = read();
    request.admit(call);
    if (request.count == 0) return;
    if (Schedule::has_choice(request) && schedule.emplace(request).is_for_bands()) {
      schedule->softly(call, [&] {
        prepared = std::make_unique<ByBands>(request, *schedule);
        schedule->reserve_memory();
      });
    }
    if (!schedule || !schedule->is_for_bands()) take_slabs();
  });
  Votes votes = call.agree(schedule ? schedule->votes() : Votes{});
  if (!prepared) return;

  if (schedule) {
    const bool some_rank_wants_bands = votes.for_bands != 0;
    if (!is_against_bands(votes) && votes.lacks_tables != 0) votes = schedule->make_tables(call);
    if (is_against_bands(votes) && some_rank_wants_bands) {
      schedule->give_up(Schedule::few_bands);
      call.local(take_slabs);
      call.agree();
    }
    call.local([&] { schedule->log(name, votes); });
  }
  call.run(*prepared);
  if (schedule && schedule->is_for_bands()) schedule->pacer.update(schedule->deal.shares());
}

}  // namespace ferry::mpi
