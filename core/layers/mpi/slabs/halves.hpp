// A plan's two halves, with the memory for the transposes between them.
#pragma once

#include "layers/mpi/calls/request.hpp"

namespace ferry::mpi {

// Fields count from the start of their round.
class Halves {
 public:
  Halves(const DistributedPlan &plan, const Script &script, const Request &request);

  // Forward runs from a grid through the slab and the sticks to a list. This runs the half of one
  // field that starts or ends at `array`, and scales a list. Fields go one by one, since a NaN may
  // spread within a batch of planes.
  void run(toolkit::Space space, toolkit::Direction direction, const Round &round, int64_t field,
           void *array, double scale = 1) const;

  // A field's values on the slab, as [plane][stick].
  [[nodiscard]] std::byte *slab(const Round &round, int64_t field) const;

  void add_transpose(Script &script, toolkit::Direction direction) const;

 private:
  [[nodiscard]] Transpose::Buffers arrays(toolkit::Direction direction, const Round &round) const;

  struct Slot {
    Block slab;
    Block sticks;
    Block messages;
  };

  const DistributedPlan &plan_;
  ferry_stream *stream_;
  ferry_memtype memory_;
  std::array<Slot, 2> slots_;
};

}  // namespace ferry::mpi
