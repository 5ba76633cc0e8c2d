#include "toolkit/operators.hpp"

#include <fmt/ranges.h>

#include "toolkit/options.hpp"

namespace ferry::toolkit {
namespace {

// Takes the kind of a potential or a density.
void take_grid_kind(Description &d) {
  if (d.kind != FERRY_FACTOR_REAL && !d.plans[0].shape->space.type.is_complex) {
    refuse(
        "{} is {}, but the plan's grid is real. Use FERRY_FACTOR_REAL, or a FERRY_PW_COMPLEX plan.",
        d.kind_name, d.kind);
  }
  d.band = fields_in_band(d.kind);
  if (d.count % d.band != 0) {
    refuse("count is {}. Give an even one, as a spinor is two fields.", d.count);
  }
}

Layout grid_factor(const Shape &plan, int32_t kind, int64_t distance) {
  Layout grid = plan.space;
  grid.type = grid.type.as(kind == FERRY_FACTOR_COMPLEX);
  return grid.repeated(grids_in_factor(kind), distance != 0 ? distance : plan.space_distance);
}

// Starts a description with what every operator has. `entry` is its place in a backend's group.
template <auto entry, class Args>
Description start(const char *name, const Args &args, const Shape &plan) {
  Description d{.name = name, .arguments = &args, .count = args.count};
  d.plans.push_back({"the plan", nullptr, &plan, 0});
  d.is_fused_by = [](const ferry_operator_group &group) { return group.*entry != nullptr; };
  d.run_fused = [](const Description &whole, const ferry_operator_group &group, void *own,
                   [[maybe_unused]] void *other, const Part &part, double scale, void *stream) {
    const Args given = whole.arguments_for<Args>(part);
    if constexpr (requires { given.output_plan; }) {
      return (group.*entry)(group.context, own, other, &given, scale, stream);
    } else {
      return (group.*entry)(group.context, own, &given, scale, stream);
    }
  };
  return d;
}

const Layout &field_of(const Description &d, const Meaning &meaning) {
  const Shape &shape = *d.plans[meaning.plan].shape;
  return meaning.space == Space::grid ? shape.space : shape.frequency;
}

template <class Args>
void add_input(Description &d, const Args &args, const Meaning &meaning) {
  const Layout fields = field_of(d, meaning).repeated(args.count, args.input_distance);
  d.add(Operand::per_field("input", args.input, fields, Role::read), meaning, &args.input,
        &args.input_distance);
}

template <class Args>
void add_output(Description &d, const Args &args, const Meaning &meaning) {
  const Layout fields = field_of(d, meaning).repeated(args.count, args.output_distance);
  d.add(Operand::per_field("output", args.output, fields,
                           args.keep == 0 ? Role::written : Role::updated),
        meaning, &args.output, &args.output_distance);
  d.keep = args.keep;
}

// One real or complex number for each point or each G, which serves every field.
size_t add_factor(Description &d, const char *name, const void *const &data, const Meaning &meaning,
                  bool is_complex) {
  Layout layout = field_of(d, meaning);
  layout.type = layout.type.as(is_complex);
  return d.add(Operand::shared(name, data, layout, Role::read), meaning, &data);
}

void add_weights(Description &d, const char *name, const double *const &data, int64_t count) {
  const Layout doubles = Layout::packed({.is_single = false, .is_complex = false}, count);
  d.add(Operand::shared(name, data, doubles, Role::read), {Space::weights, 0, true, count}, &data);
}

void check_exchange(const ferry_exchange_args &args) {
  check_batch(args.orbital_count, "orbital_count");
  if (args.components < 0 || args.components > 2)
    refuse("components is {}. Give 2 for spinors, and otherwise 1.", args.components);
  for (const auto &[name, count] :
       {std::pair{"count", args.count}, {"orbital_count", args.orbital_count}}) {
    if (args.components == 2 && count % 2 != 0)
      refuse("{} is {}. Give an even one, as a spinor is two fields.", name, count);
  }
  for (const auto &[name, is_given] : {std::pair{"orbital_count", args.orbital_count != 0},
                                       {"orbitals", args.orbitals != nullptr},
                                       {"orbital_distance", args.orbital_distance != 0},
                                       {"orbital_plan", args.orbital_plan != nullptr},
                                       {"orbital_output", args.orbital_output != nullptr}}) {
    if (is_given && args.with_itself != 0)
      refuse("{} is given with with_itself, whose orbitals are the bands. Leave one out.", name);
  }
  if (args.band_weights != nullptr && args.orbital_output == nullptr)
    refuse("band_weights is given with no orbital_output. The orbitals' weights go in `weights`.");
}

}  // namespace

void check_same_grid(const ferry_pw_desc &plan, const ferry_pw_desc &other, const char *name) {
  const auto same = [&](const char *what, const auto &describe) {
    if (describe(plan) == describe(other)) return;
    refuse("{} has {} {}, but the plan has {}. Make the two agree.", name, what, describe(other),
           describe(plan));
  };
  same("the grid", [](auto &d) { return fmt::format("{}", fmt::join(d.n, " x ")); });
  same("padded_n", [](auto &d) { return fmt::format("{}", fmt::join(d.padded_n, " x ")); });
  same("the precision",
       [](auto &d) { return std::string_view(is_single(d) ? "single" : "double"); });
  same("a grid of type",
       [](auto &d) { return std::string_view(d.kind == FERRY_PW_COMPLEX ? "complex" : "real"); });
}

Description describe(const ferry_apply_args &args, const Shape &plan, const ShapeOf &shape_of) {
  Description d = start<&ferry_operator_group::apply>("apply", args, plan);
  const size_t target = d.add_plan("output_plan", args.output_plan, shape_of);
  d.kind_name = "potential_kind", d.kind = args.potential_kind;
  if (d.kind < FERRY_FACTOR_REAL || d.kind > FERRY_FACTOR_SPINOR) {
    refuse("potential_kind is {}. Use FERRY_FACTOR_REAL, _COMPLEX or _SPINOR.", d.kind);
  }
  take_grid_kind(d);
  if (target != 0 && args.diagonal != nullptr) {
    refuse("diagonal is given with an output_plan. Leave one out.");
  }
  d.in_place = "equal distances";
  add_input(d, args, {Space::list});
  add_output(d, args, {Space::list, target});
  const Layout grids = grid_factor(plan, d.kind, args.potential_distance);
  const size_t potential = d.add(Operand::shared("potential", args.potential, grids, Role::read),
                                 {Space::grid}, &args.potential, &args.potential_distance);
  const size_t diagonal = add_factor(d, "diagonal", args.diagonal, {Space::list, 0, true}, false);

  d.steps.push_back({.kind = Step::backward});
  d.add_product(Step::multiply, potential);
  d.steps.push_back({.kind = Step::forward, .index = target, .is_scaled = true});
  d.add_product(Step::add_input, diagonal);
  return d;
}

Description describe(const ferry_density_args &args, const Shape &plan, const ShapeOf & /*none*/) {
  Description d = start<&ferry_operator_group::add_density>("add_density", args, plan);
  d.kind_name = "density_kind", d.kind = args.density_kind;
  if (d.kind != FERRY_FACTOR_REAL && d.kind != FERRY_FACTOR_SPINOR) {
    refuse("density_kind is {}. Use FERRY_FACTOR_REAL or FERRY_FACTOR_SPINOR.", d.kind);
  }
  take_grid_kind(d);
  d.keep = 1;
  d.largest_scale = 0x1p60;  // it may have to bring a square back into range
  add_input(d, args, {Space::list});
  const Layout grids = grid_factor(plan, d.kind, args.density_distance);
  d.add(Operand::shared("density", args.density, grids, Role::updated), {Space::grid},
        &args.density, &args.density_distance);
  add_weights(d, "weights", args.weights, args.count / d.band);

  const int32_t plain = plan.space.type.is_complex ? FERRY_SQUARE_COMPLEX : FERRY_SQUARE_REAL;
  d.steps = {{.kind = Step::backward},
             {Step::add_squares, 1, d.band == 2 ? FERRY_SQUARE_SPINOR : plain, true}};
  return d;
}

Description describe(const ferry_convolve_args &args, const Shape &plan, const ShapeOf & /*none*/) {
  Description d = start<&ferry_operator_group::convolve>("convolve", args, plan);
  d.kind_name = "kernel_kind", d.kind = args.kernel_kind;
  if (d.kind != FERRY_FACTOR_REAL && d.kind != FERRY_FACTOR_COMPLEX) {
    refuse("kernel_kind is {}. Use FERRY_FACTOR_REAL or FERRY_FACTOR_COMPLEX.", d.kind);
  }
  d.in_place = "equal distances";
  d.largest_scale = 0x1p60;  // it may multiply the kernel first
  add_input(d, args, {Space::grid});
  add_output(d, args, {Space::grid});
  const size_t kernel =
      add_factor(d, "kernel", args.kernel, {Space::list}, d.kind == FERRY_FACTOR_COMPLEX);
  const size_t partner =
      add_factor(d, "partner", args.partner, {Space::grid, 0, true}, plan.space.type.is_complex);

  d.add_product(Step::multiply, partner, true);
  d.steps.push_back({.kind = Step::forward});
  d.add_product(Step::multiply, kernel);
  d.steps.push_back({.kind = Step::backward, .is_scaled = true});
  d.add_product(Step::multiply, partner);
  return d;
}

Description describe(const ferry_exchange_args &args, const Shape &plan, const ShapeOf &shape_of) {
  check_exchange(args);
  Description d = start<&ferry_operator_group::exchange>("exchange", args, plan);
  const auto set_on = [&](const char *name, ferry_pw_plan *const &list) {
    return Meaning{list != nullptr ? Space::list : Space::grid, d.add_plan(name, list, shape_of)};
  };
  const Meaning bands = set_on("band_plan", args.band_plan);
  Meaning orbitals = set_on("orbital_plan", args.orbital_plan);
  const auto add_set = [&](const char *name, const auto &data, const int64_t &distance, Role role) {
    const Layout fields = field_of(d, orbitals).repeated(args.orbital_count, distance);
    Operand set = Operand::shared(name, data, fields, role);
    set.is_set = true;
    d.add(set, orbitals, &data, &distance);
  };
  d.kind_name = "with_itself";
  d.kind = args.orbital_output != nullptr ? mutual : two_sets;
  if (args.with_itself != 0) d.kind = with_itself, orbitals.is_optional = true;
  d.band = std::max(args.components, 1);
  d.largest_scale = 0x1p60;
  add_input(d, args, bands);
  add_output(d, args, bands);
  add_set("orbitals", args.orbitals, args.orbital_distance, Role::read);
  add_factor(d, "kernel", args.kernel, {Space::list}, false);
  orbitals.is_optional = true;
  add_set("orbital_output", args.orbital_output, args.orbital_output_distance, d.operands[1].role);
  add_weights(d, "weights", args.weights,
              (d.kind == with_itself ? args.count : args.orbital_count) / d.band);
  add_weights(d, "band_weights", args.band_weights, d.kind == mutual ? args.count / d.band : 0);

  const bool is_complex = plan.space.type.is_complex;
  if (args.band_plan != nullptr) d.steps.push_back({.kind = Step::backward, .index = bands.plan});
  d.steps.push_back(
      {Step::multiply, orbitals_operand, is_complex ? FERRY_TIMES_CONJUGATE : FERRY_TIMES_REAL});
  d.steps.push_back({.kind = Step::forward});
  d.add_product(Step::multiply, kernel_operand);
  d.steps.push_back({.kind = Step::backward, .is_scaled = true});
  d.steps.push_back(
      {Step::multiply, orbitals_operand, is_complex ? FERRY_TIMES_COMPLEX : FERRY_TIMES_REAL});
  if (args.band_plan != nullptr) d.steps.push_back({.kind = Step::forward, .index = bands.plan});
  return d;
}

}  // namespace ferry::toolkit
