// The caller's grids, as the slabs see them. For blocks of rows, that is a copy in host memory.
#pragma once

#include "layers/mpi/regroup.hpp"

namespace ferry::mpi {

class SlabGrids {
 public:
  // With `lasts`, a copy holds all the script's fields, and otherwise only the rounds under way. An
  // optional array that was not given is empty.
  SlabGrids(const Plan &plan, const Operand &callers, bool is_complex, const Script &script,
            bool lasts, ferry_stream *stream)
      : plan_(plan),
        stream_(stream),
        most_(script.most_fields()),
        callers_{plan.blocks(), callers, Regroup::End::callers},
        own_(callers_) {
    if (!plan.has_rows()) return;
    const int64_t fields =
        callers.is_empty() ? 0 : most_ * (lasts ? script.rounds() : script.slots());
    copy_ = Site(plan, stream, true).borrow(plan.slab_layout(is_complex, fields));
    own_ = {plan.slabs(), copy_.array, lasts ? Regroup::End::own : Regroup::End::own_for_each_slot};
  }

  [[nodiscard]] bool is_copy() const { return plan_.has_rows(); }
  [[nodiscard]] const Operand &all() const { return own_.grids; }
  [[nodiscard]] Operand fields(const Round &round) const { return own_.fields(round, most_); }

  // Each adds the steps that a copy needs, if there is one. Call just one of the two.
  void add_loading(Script &script) {
    if (is_copy()) regroup_.emplace(plan_, script, callers_, own_, 0, stream_);
  }
  void add_storing(Script &script, double keep) {
    if (is_copy()) regroup_.emplace(plan_, script, own_, callers_, keep, stream_);
  }

 private:
  const Plan &plan_;
  ferry_stream *stream_;
  int64_t most_;
  Regroup::End callers_;
  Regroup::End own_;
  Held copy_;
  std::optional<Regroup> regroup_;
};

}  // namespace ferry::mpi
