// The choice between whole bands and slabs, for one call. Each rank makes its own from numbers that
// all share, and from its own settings and memory. Slabs are taken if any rank asks for them.
#pragma once

#include "layers/mpi/bands/model.hpp"
#include "layers/mpi/bands/tables.hpp"

namespace ferry::mpi {

class Schedule {
 public:
  // Why a rank asks for slabs. The last that applies to any rank is reported.
  enum Reason : uint8_t { few_bands, setting, other_device, past_bound, no_memory, none };

  // Whether a request could go by whole bands at all. A lone rank has every field whole.
  static bool has_choice(const Request &request);

  explicit Schedule(const Request &request);

  [[nodiscard]] bool is_for_bands() const { return reason_ == none; }

  // Chooses, and if that is for bands runs `build`, which borrows from the budget and gives the
  // bytes that it needs in the window.
  void prepare(Collective &call, const std::function<int64_t()> &build);
  [[nodiscard]] Votes votes() const;
  // Collective. It does one thing that the votes ask for, after which the call is prepared again.
  // `discard` first frees what is prepared. False means that there is nothing to do.
  bool settle(Collective &call, const Votes &votes, const std::function<void()> &discard);

  // Tells the user of the ranks' choice, if it is not the one that the latest such call took.
  void log(const char *call) const;

  Pacer pacer;
  Proposal proposal;
  Budget budget;
  Tables tables;

 private:
  [[nodiscard]] Reason choose();
  void give_up(Reason reason);
  void softly(Collective &call, const std::function<void()> &step);
  void make_tables(Collective &call, size_t index);

  const Request &r_;
  Communicator &comm_;
  bool is_forced_ = false;
  int64_t window_bytes_ = 0;
  std::shared_ptr<Reserved> arrays_;
  Reason reason_ = none;
  std::optional<Votes> objections_;  // the first votes that were against bands
};

}  // namespace ferry::mpi
