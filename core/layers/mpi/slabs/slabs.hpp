// A call on slabs: each field is transformed across the ranks, by the plans' two halves. Between
// two transposes one band at a time goes through the description's steps. Nothing is tried again,
// so no sum is added twice.
#pragma once

#include "layers/mpi/calls/regroup.hpp"
#include "layers/mpi/slabs/halves.hpp"

namespace ferry::mpi {

class OnSlabs final : public PreparedCall {
 public:
  // The request has fields, and outlives this. Operand `own`, if there is one, is on the slabs
  // already.
  explicit OnSlabs(const Request &request, std::optional<size_t> own = {});

 private:
  void add_operand(size_t index);
  [[nodiscard]] size_t fused_from(size_t step) const;
  [[nodiscard]] Operand fields(size_t operand, const Round &round, int64_t field) const;
  void run_steps(size_t first, const Round &round, int64_t field) const;
  void run_fused(size_t first, const Round &round, int64_t field) const;
  [[nodiscard]] double weight(const Round &round, int64_t field) const;

  const Request &r_;
  Site grid_site_;
  Site list_site_;  // beside the output, so that coefficients cross the bus once each way
  std::array<std::unique_ptr<Halves>, 3> halves_;   // for each plan
  std::array<std::unique_ptr<Regroup>, 4> copies_;  // of the grids that cannot be used as they are
  std::array<Held, 4> shared_;                      // the operands that serve every field
  Held grid_;  // for one band's value, if the transforms cannot work on the operands
  Held list_;
  double keep_;  // of the output or its copy
};

}  // namespace ferry::mpi
