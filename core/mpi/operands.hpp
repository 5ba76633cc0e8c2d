// An operator's arguments on this rank. Each constructor reads them, and refuses what is wrong.
#pragma once

#include "mpi/plan.hpp"

namespace ferry::mpi {

// In these, an optional array that was not given has a count of 0.

struct ApplyOperands {
  ApplyOperands(const Plan &plan, const ferry_apply_args *given);

  ferry_apply_args args;
  const Plan &target;  // the plan of the forward transform
  Array input;
  Array output;
  Array potential;
  Array diagonal;
};

struct DensityOperands {
  DensityOperands(const Plan &plan, const ferry_density_args *given);

  ferry_density_args args;
  Array input;
  Array density;
};

struct ConvolveOperands {
  ConvolveOperands(const Plan &plan, const ferry_convolve_args *given);

  ferry_convolve_args args;
  Array input;
  Array output;
  Array kernel;
  Array partner;
};

// The fields that make a band, and the grids that make a factor.
inline int64_t fields_in_band(int32_t kind) {
  return kind == FERRY_FACTOR_SPINOR ? 2 : 1;
}
inline int64_t grids_in_factor(int32_t kind) {
  return kind == FERRY_FACTOR_SPINOR ? 4 : 1;
}

}  // namespace ferry::mpi
