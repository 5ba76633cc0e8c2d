#include "layers/mpi/run.hpp"

#include "layers/mpi/bands/bands.hpp"
#include "layers/mpi/bands/pairs.hpp"
#include "layers/mpi/slabs/pairs.hpp"

namespace ferry::mpi {

// A rank on which the arguments or the memory fail goes straight to the first agreement, where the
// others meet it. Only a change of schedule, or a lack of tables or of a window, takes more before
// the last.
void run_call(const char *name, const DistributedPlan &plan, ferry_stream *stream,
              const std::function<Request()> &read) {
  Collective call(plan.comm(), name, stream);
  Request request;
  std::optional<Schedule> schedule;
  std::unique_ptr<PreparedCall> prepared;
  const auto build = [&] {
    const auto keep = [&](auto made) {
      const int64_t window_bytes = made->window_bytes();
      prepared = std::move(made);
      return window_bytes;
    };
    return schedule->proposal.tiles ? keep(std::make_unique<ByPairs>(request, *schedule))
                                    : keep(std::make_unique<ByBands>(request, *schedule));
  };
  const auto prepare = [&] {
    if (schedule) schedule->prepare(call, std::cref(build));
    if (schedule && schedule->is_for_bands()) return;
    prepared.reset();
    if (request.has_pairs()) {
      prepared = std::make_unique<PairsOnSlabs>(request);
    } else {
      prepared = std::make_unique<OnSlabs>(request);
    }
  };
  call.local([&] {
    request = read();
    request.admit(call);
    if (request.count == 0) return;
    if (Schedule::has_choice(request)) schedule.emplace(request);
    prepare();
  });
  Votes votes = call.agree(schedule ? schedule->votes() : Votes{});
  if (!prepared) return;
  while (schedule && schedule->settle(call, votes, [&prepared] { prepared.reset(); })) {
    call.local(prepare);
    votes = call.agree(schedule->votes());
  }
  if (schedule) call.local([&] { schedule->log(name); });
  call.run(*prepared);
  if (schedule && schedule->is_for_bands())
    schedule->pacer.update(schedule->proposal.deal.shares());
}

}  // namespace ferry::mpi
