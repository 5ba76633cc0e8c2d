// The calls on slabs: each field is transformed across the ranks, by the plan's two halves.
#pragma once

#include "layers/mpi/operands.hpp"

namespace ferry::mpi {

// The request has fields, and outlives its program.
std::unique_ptr<Program> on_slabs(const TransformRequest &request);
std::unique_ptr<Program> on_slabs(const ApplyRequest &request);
std::unique_ptr<Program> on_slabs(const DensityRequest &request);
std::unique_ptr<Program> on_slabs(const ConvolveRequest &request);

}  // namespace ferry::mpi
