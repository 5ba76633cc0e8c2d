#include "layers/mpi/wire/collective.hpp"

namespace ferry::mpi {

Votes Collective::agree(Votes votes) {
  wait();
  comm_.agree(name_, fault_, std::span(terms_).first(term_count_), votes);
  return votes;
}

void Collective::run(const PreparedCall &prepared) {
  for (const Script &script : prepared.opening) run(script);
  run(prepared.body);
  for (const Script &script : prepared.closing) run(script);
  wait();
  Votes written{.has_written = has_written_ ? 1 : 0};
  try {
    comm_.agree(name_, fault_, {}, written);
  } catch (const AgreedFailure &failure) {
    throw AgreedFailure(failure.status(), "{:.880} {}", failure.what(),
                        written.has_written != 0
                            ? "Some fields may have reached the output, each at most once."
                            : "No output has changed.");
  }
}

// A slot runs until it has started a transfer, and then the other has its turn. Every rank takes
// the same turns, and rounds reach each step in order.
void Collective::run(const Script &script) {
  struct Cursor {
    int64_t round;
    size_t step = 0;
    bool is_in_transfer = false;
  };
  std::array cursors{Cursor{0}, Cursor{1}};
  const auto &steps = script.actions();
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
      const Script::Action &step = steps[at.step++];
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
void Collective::wait() {
  if (stream_ == nullptr) return;
  const ferry_status status = ferry_stream_synchronize(stream_);
  local([&] { check(status); });
}

}  // namespace ferry::mpi
