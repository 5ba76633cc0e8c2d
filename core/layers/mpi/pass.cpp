#include "layers/mpi/pass.hpp"

namespace ferry::mpi {

Pass::Pass(const Plan &plan, Call call, ferry_stream *stream)
    : comm_(plan.comm()), call_(call), stream_(stream) {
  require_same({"the plan's number", plan.number()});
}

Votes Pass::agree(Votes votes) {
  wait();
  comm_.agree(call_, fault_, std::span(terms_).first(term_count_), votes);
  return votes;
}

void Pass::run(const Program &program) {
  for (const Script *script : {&program.opening, &program.body, &program.closing}) run(*script);
  wait();
  Votes written{has_written_ ? 1 : 0};
  try {
    comm_.agree(call_, fault_, {}, written);
  } catch (const AgreedFailure &failure) {
    throw AgreedFailure(failure.status(), "{:.880} {}", failure.what(),
                        written[0] != 0
                            ? "Some fields may have reached the output, each at most once."
                            : "No output has changed.");
  }
}

// A slot runs until it has started a transfer, and then the other has its turn. Every rank takes
// the same turns, and rounds reach each step in order.
void Pass::run(const Script &script) {
  struct Cursor {
    int64_t round;
    size_t step = 0;
    bool is_in_transfer = false;
  };
  std::array cursors{Cursor{0}, Cursor{1}};
  const auto &steps = script.steps();
  const int64_t rounds = steps.empty() ? 0 : script.rounds();
  for (int64_t slot = 0; std::min(cursors[0].round, cursors[1].round) < rounds;
       slot = (slot + 1) % script.slots()) {
    Cursor &at = cursors[slot];
    Transfer &transfer = comm_.transfers[slot];
    if (std::exchange(at.is_in_transfer, false)) transfer.finish(fault_);
    while (at.round < rounds && !at.is_in_transfer) {
      if (at.step == steps.size()) {
        at = {at.round + script.slots()};
        continue;
      }
      const Script::Step &step = steps[at.step++];
      const Round round = script.round(at.round);
      if (step.work) {
        local([&] {
          has_written_ |= step.writes;
          step.work(round);
        });
        wait();
        continue;
      }
      transfer.has_status_apart = false;
      step.send(round, transfer);
      transfer.start(comm_.get(), script.slots() > 1, fault_);
      at.is_in_transfer = true;
    }
  }
}

// It waits after a failure too, since the caller is then free to release the arrays.
void Pass::wait() {
  if (stream_ == nullptr) return;
  const ferry_status status = ferry_stream_synchronize(stream_);
  local([&] { check(status); });
}

}  // namespace ferry::mpi
