// A collective call on a plan, from its first agreement to its last.
#pragma once

#include "layers/mpi/calls/request.hpp"

namespace ferry::mpi {

// It throws the same error on every rank. `read` describes this rank's arguments, or refuses them.
void run_call(const char *name, const DistributedPlan &plan, ferry_stream *stream,
              const std::function<Request()> &read);

}  // namespace ferry::mpi
