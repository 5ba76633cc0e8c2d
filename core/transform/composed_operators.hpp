// The operators of ferry/operators.h, composed from a plan's transforms and pointwise arithmetic.
// Each function is a kernel: it does one part of a call whose operands operators.cpp lists.
#pragma once

#include "transform/operation.hpp"

namespace ferry::core {

// A plan that is not empty.
struct Transforms {
  const Operation &operation;
  const Shape &shape;
};

// Operands: input, output, potential, diagonal.
void compose_apply(const Transforms &from, const Transforms &to, const Call &part,
                   int32_t potential_kind, double keep);

// Operands: input, density. `weights` are those of the part's bands.
void compose_density(const Transforms &plan, const Call &part, int32_t density_kind,
                     const double *weights);

// Operands: input, output, kernel, partner.
void compose_convolve(const Transforms &plan, const Call &part, double keep);

// Runs a transform. A scale that floats cannot hold is applied afterwards, in double precision.
void run_scaled(const Operation &operation, Direction direction, const Call &call);

// output = keep * output + scale * factor * input, for a real or complex factor, or an empty one.
void multiply(const Call &call, double keep, Side side);

}  // namespace ferry::core
