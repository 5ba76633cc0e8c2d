// What the two schedules should cost. Every rank finds the same.
#pragma once

#include "layers/mpi/calls/request.hpp"

namespace ferry::mpi {

// `seconds` is each rank's time for a band.
bool slabs_are_faster(const Request &request, std::span<const int64_t> shares,
                      std::span<const double> seconds);

// The most bands that a rank takes in one round.
int64_t bands_in_round(const Request &request);

}  // namespace ferry::mpi
