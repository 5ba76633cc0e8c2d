// The choice between whole bands and slabs, for one call. Each rank makes its own from numbers that
// all share, and from its own settings and memory. Slabs are taken if any rank asks for them.
#pragma once

#include "layers/mpi/band_memory.hpp"
#include "layers/mpi/deal.hpp"
#include "layers/mpi/operands.hpp"

namespace ferry::mpi {

// The layout of a request's whole potential or density.
template <class Args>
toolkit::Layout whole_grids_of(const RequestWith<Args> &request) {
  int32_t kind = FERRY_FACTOR_REAL;  // NOLINT(misc-const-correctness): some Args change it
  if constexpr (requires { request.args.potential_kind; }) kind = request.args.potential_kind;
  if constexpr (requires { request.args.density_kind; }) kind = request.args.density_kind;
  const auto &n = request.plan.desc().n;
  return request.plan.packed_layout({0, n[2], 0, n[1]}, kind == FERRY_FACTOR_COMPLEX,
                                    toolkit::grids_in_factor(kind));
}

class Schedule {
 public:
  // Why a rank asks for slabs. The last that applies to any rank is reported.
  enum Reason : uint8_t { none, few_bands, setting, other_device, past_bound, no_memory };

  // Unless it finds a reason, this reserves the memory for bands.
  Schedule(const Request &request, Call call, const toolkit::Layout &grids);

  [[nodiscard]] Reason reason() const { return reason_; }
  void give_up(Reason reason);

  // Runs a step that only bands need. If it lacks memory, that is a reason and no failure.
  template <class Step>
  void softly(Pass &pass, const Step &step) {
    Fault fault;
    fault.attempt(step);
    fault.status == FERRY_OUT_OF_MEMORY ? give_up(no_memory) : pass.adopt(fault);
  }

  // This rank's part in the first agreement: its reason, whether it has none, and whether it lacks
  // tables.
  [[nodiscard]] Votes votes() const;

  // Collective. It makes the tables that this rank lacks, and gives the ranks' votes afterwards.
  Votes make_tables(Pass &pass);

  [[nodiscard]] const Deal &deal() const { return deal_; }
  // The serial plans on the whole lists, if this rank has bands.
  [[nodiscard]] ferry_pw_plan *whole_plan() const { return tables_of(0); }
  [[nodiscard]] ferry_pw_plan *whole_target() const { return tables_of(1); }

  void add_time(double seconds) { seconds_ += seconds; }
  // Collective, after a call by bands has succeeded.
  void update_pace();

  // Tells the user of the ranks' choice, if it is not the one that the latest such call took.
  void log(int64_t vote) const;

 private:
  [[nodiscard]] Reason choose(const toolkit::Layout &grids);
  [[nodiscard]] std::vector<int64_t> shares() const;
  [[nodiscard]] bool slabs_are_faster(const std::vector<int64_t> &shares) const;
  [[nodiscard]] Reason reserve_memory(const toolkit::Layout &grids);
  [[nodiscard]] ferry_pw_plan *tables_of(size_t which) const;

  const Request &request_;
  Call call_;
  size_t rank_;
  bool is_mixed_ = false;  // the ranks are not all alike
  bool is_forced_ = false;
  Pace pace_;
  std::vector<double> timings_;  // room for each rank's
  double seconds_ = 0;
  Deal deal_{{1}, 1};  // until `choose` has dealt
  std::array<std::shared_ptr<Reserved>, 3>
      reserved_;  // the plan's tables, the target's, and the arrays
  Reason reason_;
};

}  // namespace ferry::mpi
