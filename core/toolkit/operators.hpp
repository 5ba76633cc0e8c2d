// The operators of ferry/operators.h, each described once for serial and distributed plans alike.
#pragma once

#include "toolkit/description.hpp"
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

// Refuses another plan whose grid is not the call's plan's. Both have their padded_n filled in.
void check_same_grid(const ferry_pw_desc &plan, const ferry_pw_desc &other, const char *name);

// Each refuses what is wrong with the arguments, but leaves the arrays to check_operands.
Description describe(const ferry_apply_args &args, const Shape &plan, const ShapeOf &shape_of);
Description describe(const ferry_density_args &args, const Shape &plan, const ShapeOf &shape_of);
Description describe(const ferry_convolve_args &args, const Shape &plan, const ShapeOf &shape_of);

// Its steps are those of one band with one orbital, and its `kind` is an ExchangeForm.
Description describe(const ferry_exchange_args &args, const Shape &plan, const ShapeOf &shape_of);
enum ExchangeForm : uint8_t { two_sets, with_itself, mutual };
enum ExchangeOperand : uint8_t { orbitals_operand = 2, kernel_operand, orbital_output_operand };

// A serial exchange holds the grids of up to four blocks, each of this size or of one band.
inline constexpr int64_t exchange_block_bytes = int64_t{128} << 20;

}  // namespace ferry::toolkit
