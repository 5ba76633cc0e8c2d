#include "toolkit/operator_operands.hpp"

#include <fmt/ranges.h>

#include "toolkit/options.hpp"

namespace ferry::toolkit {
namespace {

void check_grid_factor(const Shape &plan, const char *name, int32_t kind, int64_t count) {
  if (kind != FERRY_FACTOR_REAL && !plan.space.type.is_complex) {
    refuse(
        "{} is {}, but the plan's grid is real. Use FERRY_FACTOR_REAL, or a FERRY_PW_COMPLEX plan.",
        name, kind);
  }
  if (count % fields_in_band(kind) != 0) {
    refuse("count is {}. Give an even one, as a spinor is two fields.", count);
  }
}

Layout grid_factor(const Shape &plan, int32_t kind, int64_t distance) {
  Layout grid = plan.space;
  grid.type = grid.type.as(kind == FERRY_FACTOR_COMPLEX);
  return grid.repeated(grids_in_factor(kind), distance != 0 ? distance : plan.space_distance);
}

Layout list_factor(const Shape &plan, int32_t kind) {
  Layout list = plan.frequency;
  list.type = list.type.as(kind == FERRY_FACTOR_COMPLEX);
  return list;
}

Operand optional(const char *name, const void *data, const Layout &layout) {
  return data != nullptr ? Operand::shared(name, data, layout, Role::read) : Operand{};
}

template <class Args>
Operand input_of(const Args &args, const Layout &field) {
  return Operand::per_field("input", args.input, field.repeated(args.count, args.input_distance),
                            Role::read);
}

template <class Args>
Operand output_of(const Args &args, const Layout &field) {
  return Operand::per_field("output", args.output, field.repeated(args.count, args.output_distance),
                            args.keep == 0 ? Role::written : Role::updated);
}

}  // namespace

void check_same_grid(const ferry_pw_desc &plan, const ferry_pw_desc &output_plan) {
  const auto same = [&](const char *what, const auto &describe) {
    if (describe(plan) == describe(output_plan)) return;
    refuse("output_plan has {} {}, but the plan has {}. Make the two agree.", what,
           describe(output_plan), describe(plan));
  };
  same("the grid", [](auto &d) { return fmt::format("{}", fmt::join(d.n, " x ")); });
  same("padded_n", [](auto &d) { return fmt::format("{}", fmt::join(d.padded_n, " x ")); });
  same("the precision",
       [](auto &d) { return std::string_view(is_single(d) ? "single" : "double"); });
  same("a grid of type",
       [](auto &d) { return std::string_view(d.kind == FERRY_PW_COMPLEX ? "complex" : "real"); });
}

Operands operands_of(const ferry_apply_args &args, const Shape &plan, const Shape &target) {
  const int32_t kind = args.potential_kind;
  if (kind < FERRY_FACTOR_REAL || kind > FERRY_FACTOR_SPINOR) {
    refuse("potential_kind is {}. Use FERRY_FACTOR_REAL, _COMPLEX or _SPINOR.", kind);
  }
  check_grid_factor(plan, "potential_kind", kind, args.count);
  if (&target != &plan && args.diagonal != nullptr) {
    refuse("diagonal is given with an output_plan. Leave one out.");
  }
  return {input_of(args, plan.frequency), output_of(args, target.frequency),
          Operand::shared("potential", args.potential,
                          grid_factor(plan, kind, args.potential_distance), Role::read),
          optional("diagonal", args.diagonal, list_factor(plan, FERRY_FACTOR_REAL))};
}

Operands operands_of(const ferry_density_args &args, const Shape &plan) {
  const int32_t kind = args.density_kind;
  if (kind != FERRY_FACTOR_REAL && kind != FERRY_FACTOR_SPINOR) {
    refuse("density_kind is {}. Use FERRY_FACTOR_REAL or FERRY_FACTOR_SPINOR.", kind);
  }
  check_grid_factor(plan, "density_kind", kind, args.count);
  const Layout doubles =
      Layout::packed({.is_single = false, .is_complex = false}, args.count / fields_in_band(kind));
  return {input_of(args, plan.frequency),
          Operand::shared("density", args.density, grid_factor(plan, kind, args.density_distance),
                          Role::updated),
          optional("weights", args.weights, doubles), Operand{}};
}

Operands operands_of(const ferry_convolve_args &args, const Shape &plan) {
  const int32_t kind = args.kernel_kind;
  if (kind != FERRY_FACTOR_REAL && kind != FERRY_FACTOR_COMPLEX) {
    refuse("kernel_kind is {}. Use FERRY_FACTOR_REAL or FERRY_FACTOR_COMPLEX.", kind);
  }
  return {input_of(args, plan.space), output_of(args, plan.space),
          Operand::shared("kernel", args.kernel, list_factor(plan, kind), Role::read),
          optional("partner", args.partner, plan.space)};
}

void check_weights(const Operand &weights) {
  if (weights.location.host_reaches()) return;
  refuse("weights is {}, which is device memory. Pass it in host memory.", fmt::ptr(weights.data));
}

}  // namespace ferry::toolkit
