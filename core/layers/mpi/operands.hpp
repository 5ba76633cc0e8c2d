// An operator's arguments on this rank, checked by the front end that serial calls use too.
#pragma once

#include "layers/mpi/plan.hpp"
#include "toolkit/operator_operands.hpp"

namespace ferry::mpi {

using toolkit::fields_in_band;
using toolkit::grids_in_factor;
using toolkit::Operand;

// In these, an optional array that was not given is empty.

struct ApplyOperands {
  ApplyOperands(const Plan &plan, const ferry_apply_args *given)
      : args(toolkit::read_arguments(given)), target(plan.output_plan(args.output_plan)) {
    toolkit::Operands all = toolkit::operands_of(args, plan.shape(), target.shape());
    toolkit::check_operands(all, args.count, "equal distances");
    std::tie(input, output, potential, diagonal) = std::tuple_cat(all);
  }

  ferry_apply_args args;
  const Plan &target;  // the plan of the forward transform
  Operand input;
  Operand output;
  Operand potential;
  Operand diagonal;
};

struct DensityOperands {
  DensityOperands(const Plan &plan, const ferry_density_args *given)
      : args(toolkit::read_arguments(given)) {
    toolkit::Operands all = toolkit::operands_of(args, plan.shape());
    toolkit::check_operands(all, args.count, nullptr);
    std::tie(input, density, weights, std::ignore) = std::tuple_cat(all);
    weights.location.type = memtype_of(weights.data);
    toolkit::check_weights(weights);
  }

  ferry_density_args args;
  Operand input;
  Operand density;
  Operand weights;
};

struct ConvolveOperands {
  ConvolveOperands(const Plan &plan, const ferry_convolve_args *given)
      : args(toolkit::read_arguments(given)) {
    toolkit::Operands all = toolkit::operands_of(args, plan.shape());
    toolkit::check_operands(all, args.count, "equal distances");
    std::tie(input, output, kernel, partner) = std::tuple_cat(all);
  }

  ferry_convolve_args args;
  Operand input;
  Operand output;
  Operand kernel;
  Operand partner;
};

}  // namespace ferry::mpi
