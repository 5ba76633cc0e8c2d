// What this rank computes with.
#pragma once

#include <cstdint>

namespace ferry::mpi {

// The most threads that a serial call takes.
int64_t host_threads();

// Equal for ranks that should be equally fast.
int64_t kind_of_rank(bool is_on_device);

}  // namespace ferry::mpi
