// One collective call that moves fields. The ranks agree before any output is touched, and again at
// the end. In between, each transfer tells whether its data can be trusted.
#pragma once

#include <list>

#include "layers/mpi/wire/communicator.hpp"
#include "layers/mpi/wire/script.hpp"

namespace ferry::mpi {

// A call that is ready to run. Making one borrows all its memory, and changes no output.
class PreparedCall {
 public:
  PreparedCall() = default;
  PreparedCall(const PreparedCall &) = delete;
  PreparedCall &operator=(const PreparedCall &) = delete;
  virtual ~PreparedCall() = default;

  virtual void run_scripts(const std::function<void(const Script &)> &run) {
    for (const Script &script : opening) run(script);
    run(body);
    for (const Script &script : closing) run(script);
  }

  // The first bring the arrays that the fields share, and the last deliver a density.
  std::list<Script> opening;
  Script body;
  std::list<Script> closing;
};

class Collective {
 public:
  Collective(Communicator &comm, const char *name, ferry_stream *stream)
      : comm_(comm), name_(name), stream_(stream) {}

  // What the ranks must agree on, besides the call's name.
  void require_same(const Term &term) { terms_.at(term_count_++) = term; }

  // Runs work that may throw, unless this rank has failed already.
  template <class Body>
  void local(const Body &body) {
    fault_.attempt(body);
  }

  void adopt(const Fault &fault) {
    if (fault_.status == FERRY_SUCCESS) fault_ = fault;
  }

  // Waits for this rank's work, and throws on every rank if any has failed. It gives the greatest
  // of each vote.
  Votes agree(Votes votes = {});

  // Runs the call, which follows an agreement, and agrees again.
  void run(PreparedCall &prepared);
  // A failure in it is told at the next agreement.
  void run(const Script &script);

 private:
  void wait();

  Communicator &comm_;
  const char *name_;
  ferry_stream *stream_;
  Fault fault_;
  std::array<Term, most_terms> terms_{};
  size_t term_count_ = 0;
  bool has_written_ = false;
};

}  // namespace ferry::mpi
