// What the two schedules should cost in time and in memory. Every rank finds the same.
#pragma once

#include "layers/mpi/bands/deal.hpp"
#include "layers/mpi/bands/paces.hpp"
#include "layers/mpi/bands/tiles.hpp"

namespace ferry::mpi {

// How a call would go by whole bands. For an exchange, it is the tiles that are dealt.
struct Proposal {
  Deal deal{{1}, 1};
  std::unique_ptr<const Tiles> tiles{};
  bool overlaps = true;   // two rounds are under way at once
  int64_t scratch = 0;    // the most that a serial call takes, in bytes
  bool is_faster = true;  // than slabs
};

// The fastest that should stay within `bound` bytes on each rank, or else the smallest.
Proposal propose(const Request &request, const Pacer &pacer, int64_t bound);

}  // namespace ferry::mpi
