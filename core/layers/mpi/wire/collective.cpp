#include "layers/mpi/wire/collective.hpp"

namespace ferry::mpi {

Votes Collective::agree(Votes votes) {
  wait();
  comm_.agree(name_, fault_, std::span(terms_).first(term_count_), votes);
  return votes;
}

void Collective::run(PreparedCall &prepared) {
  prepared.run_scripts([this](const Script &script) { run(script); });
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

// A slot runs until it has started its transfers, and then the other has its turn. Every rank takes
// the same turns, and rounds reach each action in order.
void Collective::run(const Script &script) {
  struct Cursor {
    int64_t round;
    size_t action = 0;
    size_t started = 0;  // transfers
  };
  std::array cursors{Cursor{0}, Cursor{script.slots() > 1 ? 1 : INT64_MAX}};
  const auto &actions = script.actions();
  const int64_t rounds = actions.empty() ? 0 : script.rounds();
  for (int64_t slot = 0; std::min(cursors[0].round, cursors[1].round) < rounds;
       slot = (slot + 1) % script.slots()) {
    Cursor &at = cursors[slot];
    const std::span transfers = std::span(comm_.transfers).subspan(2 * slot, 2);
    for (Transfer &transfer : transfers.first(std::exchange(at.started, 0)))
      transfer.finish(fault_);
    while (at.round < rounds && (at.started == 0 || actions[at.action].send)) {
      if (at.action == actions.size()) {
        at = {at.round + script.slots()};
        continue;
      }
      const Script::Action &action = actions[at.action++];
      const Round round = script.round(at.round);
      if (action.work) {
        local([&] {
          has_written_ |= action.writes;
          action.work(round);
        });
        wait();
      } else if (action.send) {
        Transfer &transfer = transfers[at.started++];
        transfer.has_status_apart = false;
        action.send(round, transfer);
        transfer.start(comm_.get(), script.slots() > 1, fault_);
      } else {
        comm_.nodes.meet(fault_);
      }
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
