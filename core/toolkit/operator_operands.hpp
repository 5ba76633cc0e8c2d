// The front end of ferry/operators.h, for serial and distributed plans alike. Each operands_of
// refuses what is wrong with the arguments, and lists the arrays for check_operands.
#pragma once

#include "ferry/operators.h"
#include "toolkit/operand.hpp"
#include "toolkit/struct_size.hpp"

namespace ferry::toolkit {

// The fields that make a band, and the grids that make a factor.
inline int64_t fields_in_band(int32_t kind) {
  return kind == FERRY_FACTOR_SPINOR ? 2 : 1;
}
inline int64_t grids_in_factor(int32_t kind) {
  return kind == FERRY_FACTOR_SPINOR ? 4 : 1;
}

template <class Args>
Args read_arguments(const Args *given) {
  const Args args = read_descriptor(given, "args");
  if (args.flags != 0) {
    refuse("flags is {}. Set it to 0, since an operator takes its options from the plan.",
           args.flags);
  }
  check_batch(args.count);
  return args;
}

// Refuses an output_plan whose grid is not the plan's. Both have their padded_n filled in.
void check_same_grid(const ferry_pw_desc &plan, const ferry_pw_desc &output_plan);

// The input, the output, the potential and the diagonal. `target` is the shape of the output's
// plan, and is the very object `plan` unless that is another plan.
Operands operands_of(const ferry_apply_args &args, const Shape &plan, const Shape &target);

// The input, the density and the weights.
Operands operands_of(const ferry_density_args &args, const Shape &plan);

// The input, the output, the kernel and the partner.
Operands operands_of(const ferry_convolve_args &args, const Shape &plan);

// Takes a located operand.
void check_weights(const Operand &weights);

}  // namespace ferry::toolkit
