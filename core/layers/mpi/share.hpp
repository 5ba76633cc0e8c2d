// Dealing planes and sticks out to ranks in proportion to their weights. Every rank deals for
// itself, so the result depends on nothing but the arguments.
#pragma once

#include <span>
#include <vector>

#include "ferry/pw.h"

namespace ferry::mpi {

// The weights are finite, none is negative, and one is positive.

// How many planes each rank gets.
std::vector<int64_t> share_planes(int64_t planes, std::span<const double> weights);

// The rank that gets each G vector of a checked list.
void share_vectors(const ferry_pw_desc &list, std::span<const double> weights, int32_t *owners);

}  // namespace ferry::mpi
