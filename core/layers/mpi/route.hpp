// A plan's two halves, with the memory for the exchanges between them.
#pragma once

#include "layers/mpi/plan.hpp"
#include "layers/mpi/script.hpp"

namespace ferry::mpi {

// Fields count from the start of their round.
class Route {
 public:
  Route(const Plan &plan, const Script &script, ferry_stream *stream);

  // Forward runs from grids through the slab and the sticks to a list. These run `count`
  // consecutive grids, and one list, between the given memory and the exchange's.
  void run_planes(toolkit::Direction direction, const Round &round, int64_t field, void *grids,
                  int64_t count = 1) const;
  void run_sticks(toolkit::Direction direction, const Round &round, int64_t field, void *list,
                  double scale = 1) const;

  // A field's values on the slab, as [plane][stick].
  [[nodiscard]] std::byte *slab(const Round &round, int64_t field) const;

  void add_exchange(Script &script, toolkit::Direction direction) const;

 private:
  [[nodiscard]] Exchange::Round arrays(toolkit::Direction direction, const Round &round) const;

  struct Slot {
    Block slab;
    Block sticks;
    Block messages;
  };

  const Plan &plan_;
  ferry_stream *stream_;
  std::array<Slot, 2> slots_;
};

}  // namespace ferry::mpi
