// One collective call that moves fields: local work, with exchanges between. The ranks agree before
// each exchange and once at the end, so no result is made from the data of a rank that has failed,
// and no output is touched until every rank's arguments have been checked.
#pragma once

#include "layers/mpi/plan.hpp"

namespace ferry::mpi {

// A plan with the memory for its exchanges. Fields count from the start of one round, which is as
// many fields as go through the exchange together.
class Route {
 public:
  Route(const Plan &plan, int64_t fields, ferry_stream *stream);

  // Forward runs from grids through the slab and the sticks to a list. These run `count`
  // consecutive grids, and one list, between the given memory and the exchange's.
  void run_planes(toolkit::Direction direction, int64_t field, void *grids,
                  int64_t count = 1) const;
  void run_sticks(toolkit::Direction direction, int64_t field, void *list, double scale = 1) const;

  [[nodiscard]] Exchange &exchange() const { return plan_.exchange(); }
  [[nodiscard]] Exchange::Round round(toolkit::Direction direction, int64_t fields) const {
    return {direction, fields, slab_.get(), sticks_.get(), messages_.get()};
  }

 private:
  const Plan &plan_;
  ferry_stream *stream_;
  Block slab_;
  Block sticks_;
  Block messages_;
};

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

  // Runs body(field) for each field of a round, or with a stride of 2 for each spinor.
  template <class Body>
  void each(int64_t fields, const Body &body, int64_t stride = 1) {
    local([&] {
      for (int64_t field = 0; field < fields; field += stride) body(field);
    });
  }

  void exchange(const Route &route, toolkit::Direction direction, int64_t fields);

  // Says that outputs change from here on, so that a later failure can tell how far the call got.
  void starts_updating(int64_t fields) { updated_ = fields; }

  // Waits for this rank's work, and throws on every rank if any has failed.
  void settle();

 private:
  void wait();
  void agree() const;

  const Communicator &comm_;
  Call call_;
  ferry_stream *stream_;
  Fault fault_;
  std::array<Term, most_terms> terms_{};
  size_t term_count_ = 0;
  int64_t updated_ = 0;
};

}  // namespace ferry::mpi
