// The collective calls on a plan. Each throws the same error on every rank.
#pragma once

#include "layers/mpi/bands.hpp"
#include "layers/mpi/slabs.hpp"

namespace ferry::mpi {

// A rank on which the arguments or the memory fail goes straight to the first agreement, where the
// others meet it. Only a change of schedule, or a lack of tables, takes another before the last.
template <class Args>
void run_call(Call call, const Plan &plan, const Args *given, double scale, ferry_stream *stream) {
  constexpr bool is_apply = std::is_same_v<Args, ferry_apply_args>;
  constexpr bool has_bands = is_apply || std::is_same_v<Args, ferry_density_args>;
  const bool is_alone = plan.comm().size() == 1;
  Pass pass(plan, call, stream);
  std::optional<RequestWith<Args>> request;
  std::optional<Schedule> schedule;
  std::unique_ptr<Program> program;

  const auto prepare_bands = [&] {
    if constexpr (has_bands) {
      if (!is_alone) return by_bands(*request, *schedule);
    }
    return alone(*request, *schedule);
  };
  pass.local([&] {
    request.emplace(read_request(plan, given, scale, stream, pass));
    if (request->count == 0) return;
    if (has_bands || is_alone) schedule.emplace(*request, call, whole_grids_of(*request));
    if (schedule && schedule->reason() == Schedule::none)
      schedule->softly(pass, [&] { program = prepare_bands(); });
    if (!schedule || schedule->reason() != Schedule::none) program = on_slabs(*request);
  });
  Votes votes = pass.agree(schedule ? schedule->votes() : Votes{});
  if (!program) return;

  const bool some_rank_wants_bands = votes[1] != 0;
  if (schedule && votes[0] == 0 && votes[2] != 0) votes = schedule->make_tables(pass);
  if (schedule && votes[0] != 0 && some_rank_wants_bands) {
    program.reset();
    schedule->give_up(Schedule::few_bands);
    pass.local([&] { program = on_slabs(*request); });
    pass.agree();
  }
  if (has_bands) pass.local([&] { schedule->log(votes[0]); });
  pass.run(*program);
  if (schedule && votes[0] == 0) schedule->update_pace();
}

}  // namespace ferry::mpi
