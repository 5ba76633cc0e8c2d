// One collective call that moves fields. The ranks agree before any output is touched, and again at
// the end. In between, each transfer tells whether its data can be trusted.
#pragma once

#include "layers/mpi/plan.hpp"
#include "layers/mpi/script.hpp"

namespace ferry::mpi {

class Pass {
 public:
  Pass(const Plan &plan, Call call, ferry_stream *stream);

  // What the ranks must agree on, besides the call and the plan.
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

  // Runs the program, which follows an agreement, and agrees again.
  void run(const Program &program);

 private:
  void run(const Script &script);
  void wait();

  Communicator &comm_;
  Call call_;
  ferry_stream *stream_;
  Fault fault_;
  std::array<Term, most_terms> terms_{};
  size_t term_count_ = 0;
  bool has_written_ = false;
};

}  // namespace ferry::mpi
