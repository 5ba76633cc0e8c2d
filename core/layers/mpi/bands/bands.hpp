// A call by whole bands: each rank gets all the coefficients of some bands, and runs the serial
// operator on them, with a whole potential or density. That gets host arrays and no stream, so
// FERRY_PLACEMENT applies to it.
#pragma once

#include "layers/mpi/bands/schedule.hpp"
#include "layers/mpi/calls/regroup.hpp"

namespace ferry::mpi {

class ByBands final : public PreparedCall {
 public:
  // The schedule is for bands. It and the request outlive this.
  ByBands(const Request &request, Schedule &schedule);

 private:
  Regroup &add_wholes(size_t operand, const Script &script, Regroup::Picks picks);
  void add_weights();
  void compute(const Round &round);
  void store(int64_t first, const Operand &lists, const Operand &output) const;

  const Request &r_;
  Schedule &schedule_;
  size_t rank_;
  Site site_;
  std::list<std::vector<Box>> boxes_;  // at which the shares point
  std::list<Regroup> regroups_;
  std::array<Regroup *, 4> wholes_{};  // of each operand that travels
  Held diagonal_;
  Held given_weights_;
  const double *weights_ = nullptr;
};

}  // namespace ferry::mpi
