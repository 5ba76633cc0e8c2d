// A call's arguments on this rank, described and checked as those of a serial call are.
#pragma once

#include "layers/mpi/plan/plan.hpp"
#include "layers/mpi/wire/collective.hpp"
#include "toolkit/operators.hpp"

namespace ferry::mpi {

using toolkit::Meaning;
using toolkit::Space;
using toolkit::Step;

// Its operands are located. A step is missing on a rank that has no values for it.
struct Request : toolkit::Description {
  // The serial call, on a serial plan for each of `distributed`. A null part means the caller's own
  // arguments.
  using Serial = ferry_status(const Request &request, std::span<ferry_pw_plan *const> plans,
                              const toolkit::Part *part, ferry_stream *stream);

  // Checks the arrays, waits until they may be used, and says what the ranks must agree on.
  void admit(Collective &call);

  [[nodiscard]] const DistributedPlan &plan() const { return *distributed[0]; }
  [[nodiscard]] const DistributedPlan &plan_of(size_t operand) const {
    return *distributed[meanings[operand].plan];
  }
  [[nodiscard]] Tiling tiling(size_t operand) const {
    return plan_of(operand).tiling(meanings[operand].space);
  }
  // Each rank has its own scale for one.
  [[nodiscard]] bool is_transform() const { return steps.size() == 1 && steps[0].is_transform(); }
  // It acts on pairs of a band and an orbital.
  [[nodiscard]] bool has_pairs() const { return std::string_view(name) == "exchange"; }
  // It has a stream, or an array that only lasts as long as the device does.
  [[nodiscard]] bool needs_device() const {
    return stream != nullptr ||
           std::ranges::any_of(operands, &toolkit::Location::device_reaches, &Operand::location);
  }
  // Of an operator that takes them. Null means 1.
  [[nodiscard]] const double *weights() const;
  // The operand that holds the orbitals, for a call that has pairs.
  [[nodiscard]] size_t orbitals() const {
    return kind == toolkit::with_itself ? 0 : toolkit::orbitals_operand;
  }

  toolkit::ShortList<const DistributedPlan *, 3> distributed{};  // one for each of `plans`
  Serial *serial = nullptr;
  double scale = 1;
  ferry_stream *stream = nullptr;
};

}  // namespace ferry::mpi
