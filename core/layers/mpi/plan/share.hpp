// Dealing planes and sticks out to ranks in proportion to their weights. Every rank deals for
// itself, so the result depends on nothing but the arguments.
#pragma once

#include <span>
#include <vector>

#include "ferry/pw.h"

namespace ferry::mpi {

// The weights are finite, none is negative, and one is positive.

// How many each rank gets of some like items, such as planes or bands. Among equals, the rank with
// the least of `turns` is served first.
std::vector<int64_t> share_evenly(int64_t items, std::span<const double> weights,
                                  std::span<const uint32_t> turns = {});

// The rank that gets each G vector of a checked list.
void share_vectors(const ferry_pw_desc &list, std::span<const double> weights, int32_t *owners);

}  // namespace ferry::mpi
