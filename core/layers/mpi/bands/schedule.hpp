// The choice between whole bands and slabs, for one call. Each rank makes its own from numbers that
// all share, and from its own settings and memory. Slabs are taken if any rank asks for them.
#pragma once

#include "layers/mpi/bands/deal.hpp"
#include "layers/mpi/bands/memory.hpp"
#include "layers/mpi/bands/paces.hpp"
#include "layers/mpi/calls/site.hpp"

namespace ferry::mpi {

class Schedule {
 public:
  // Why a rank asks for slabs. The last that applies to any rank is reported.
  enum Reason : uint8_t { few_bands, setting, other_device, past_bound, no_memory, none };

  // Whether a request could go by whole bands at all. A lone rank has every field whole.
  static bool has_choice(const Request &request);

  explicit Schedule(const Request &request);

  [[nodiscard]] bool is_for_bands() const { return reason_ == none; }
  void give_up(Reason reason);

  // Runs a step that only bands need. If it lacks memory, that is a reason and no failure.
  void softly(Collective &call, const auto &step) {
    Fault fault;
    fault.attempt(step);
    if (fault.status != FERRY_OUT_OF_MEMORY) return call.adopt(fault);
    give_up(budget.spent > budget.bound ? past_bound : no_memory);
  }

  // Counts what the budget has spent, and the tables, against the process's bound.
  void reserve_memory();
  [[nodiscard]] Votes votes() const;
  // Collective. It makes the tables that this rank lacks, and gives the ranks' votes afterwards.
  Votes make_tables(Collective &call);
  // Runs the serial call on the whole lists.
  void compute(const toolkit::Part *part, ferry_stream *stream);

  // Tells the user of the ranks' choice, if it is not the one that the latest such call took.
  void log(const char *call, const Votes &votes) const;

  Pacer pacer;
  Deal deal{{1}, 1};
  Budget budget{};

 private:
  [[nodiscard]] Reason choose();

  const Request &r_;
  size_t rank_;
  bool is_forced_ = false;
  std::array<std::shared_ptr<Reserved>, 3> tables_;  // for each plan, if this rank has bands
  std::shared_ptr<Reserved> arrays_;
  Reason reason_;
};

inline bool is_against_bands(const Votes &votes) {
  return std::ranges::max(votes.against_bands) != 0;
}

}  // namespace ferry::mpi
