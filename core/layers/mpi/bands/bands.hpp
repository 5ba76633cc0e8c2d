// A call by whole bands: each rank gets all the coefficients of some bands, and runs the serial
// operator on them, with a whole potential or density. That gets host arrays and no stream, so
// FERRY_PLACEMENT applies to it.
#pragma once

#include "layers/mpi/bands/schedule.hpp"
#include "layers/mpi/bands/wholes.hpp"

namespace ferry::mpi {

class ByBands final : public PreparedCall {
 public:
  // The schedule is for bands. It and the request outlive this.
  ByBands(const Request &request, Schedule &schedule);

  [[nodiscard]] int64_t window_bytes() const { return wholes_.window_bytes(); }

 private:
  void add_weights();
  void compute(const Round &round);
  void store(int64_t first, const Operand &lists, const Operand &output) const;

  const Request &r_;
  Schedule &schedule_;
  const Deal &deal_;
  size_t rank_;
  Site site_;
  Wholes wholes_;
  std::array<Regroup *, 2> dealt_{};  // the input, and an output that each band has
  toolkit::Operands operands_;        // of the serial call
  Held diagonal_;
  const double *weights_ = nullptr;
  std::array<std::vector<Box>, 2> weight_boxes_;  // where they are, and where they are needed
  Held given_weights_;
  std::optional<Regroup> sent_weights_;
};

}  // namespace ferry::mpi
