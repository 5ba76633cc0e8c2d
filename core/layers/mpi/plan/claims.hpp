// What every rank holds, and the checks that each row and stick has one owner.
#pragma once

#include <span>

#include "layers/mpi/plan/box.hpp"
#include "layers/mpi/plan/sticks.hpp"

namespace ferry::mpi {

struct Holding {
  Box block;
  int64_t sticks;
  int64_t vectors;
  int64_t kind;                  // equal for ranks that should be equally fast
  int64_t threads;               // that its serial calls may take
  int64_t transposes_on_device;  // 0 or 1
};

// Refuses blocks that do not tile the grid. Its messages count planes and rows from `origin`.
void check_blocks(std::span<const Holding> ranks, int64_t rows, int64_t planes, int64_t origin);

// Refuses a stick of this rank's that a lower rank has. `claims` holds those of rank 0, then those
// of rank 1, and so on.
void check_sticks(std::span<const Holding> ranks, std::span<const StickClaim> claims,
                  const PlaneIndex &plane, int rank);

}  // namespace ferry::mpi
