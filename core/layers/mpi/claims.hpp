// What every rank holds, and the checks that each plane and stick has one owner.
#pragma once

#include <span>

#include "layers/mpi/sticks.hpp"

namespace ferry::mpi {

struct Holding {
  int64_t first_plane;
  int64_t planes;
  int64_t sticks;
};

void check_planes(std::span<const Holding> ranks, int64_t planes);

// Refuses a stick of this rank's that a lower rank has. `claims` holds those of rank 0, then those
// of rank 1, and so on.
void check_sticks(std::span<const Holding> ranks, std::span<const StickClaim> claims,
                  const PlaneIndex &plane, int rank);

}  // namespace ferry::mpi
