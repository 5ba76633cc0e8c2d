// The collective calls on a plan. Each throws the same error on every rank.
#pragma once

#include "layers/mpi/plan.hpp"

namespace ferry::mpi {

// Backward does not write the coefficients, nor forward the planes.
struct TransformArgs {
  toolkit::Direction direction;
  int64_t count;
  const void *planes;
  int64_t plane_distance;
  const void *coefficients;
  int64_t coefficient_distance;
};

void transform(const Plan &plan, const TransformArgs &args, double scale, ferry_stream *stream);

void apply(const Plan &plan, const ferry_apply_args *given, double scale, ferry_stream *stream);
void add_density(const Plan &plan, const ferry_density_args *given, double scale,
                 ferry_stream *stream);
void convolve(const Plan &plan, const ferry_convolve_args *given, double scale,
              ferry_stream *stream);

}  // namespace ferry::mpi
