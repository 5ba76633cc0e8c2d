#include "mpi/operands.hpp"

#include <fmt/ranges.h>

#include "toolkit/abi.hpp"
#include "toolkit/batch.hpp"
#include "toolkit/options.hpp"

namespace ferry::mpi {
namespace {

using toolkit::refuse;

constexpr std::array factor_names{"FERRY_FACTOR_REAL", "FERRY_FACTOR_COMPLEX",
                                  "FERRY_FACTOR_SPINOR"};

template <class Args>
Args read_args(const Args *given) {
  const Args args = toolkit::read_descriptor(given, "args");
  toolkit::check_batch(args.count);
  if (args.flags != 0) refuse("flags is {}. Give 0: the options belong to the plan.", args.flags);
  return args;
}

void check_kind(const char *name, int32_t kind, std::initializer_list<int32_t> allowed) {
  if (std::ranges::count(allowed, kind) > 0) return;
  std::vector<const char *> names;
  for (const int32_t choice : allowed) names.push_back(factor_names.at(choice));
  refuse("{} is {}. Give {}.", name, kind, fmt::join(names, " or "));
}

// For a potential or a density, whose kind is a known one.
void check_fits_plan(const char *name, int32_t kind, const Plan &plan, int64_t count) {
  if (kind != FERRY_FACTOR_REAL && plan.is_real()) {
    refuse("{} is {}, but the plan's grid is real. Make the plan with FERRY_PW_COMPLEX.", name,
           factor_names.at(kind));
  }
  if (count % fields_in_band(kind) != 0) {
    refuse("count is {}, which is odd. Give an up and a down field for each spinor.", count);
  }
}

// An array that the fields share, with `size` elements in each grid of its kind.
Array factor(const Plan &plan, const char *name, const void *data, int64_t size, int32_t kind,
             bool is_used) {
  return {name,
          data,
          size * grids_in_factor(kind),
          kind == FERRY_FACTOR_COMPLEX ? 2 : 1,
          plan.real_bytes(),
          is_used ? 1 : 0};
}

void check_operands(const Array &input, const Array &output, std::initializer_list<Array> shared) {
  check_array(input);
  check_array(output);
  check_apart_or_same(input, output);
  for (const Array &array : shared) {
    check_array(array);
    check_apart(array, output);
  }
}

const Plan &output_plan_of(const Plan &plan, const ferry_apply_args &args) {
  const Plan *const target = Plan::find(args.output_plan);
  if (target == nullptr) {
    refuse(
        "output_plan is not a live ferry_mpi_plan. Pass a distributed plan, cast to ferry_pw_plan "
        "*, or null.");
  }
  if (&target->comm() != &plan.comm()) {
    refuse("output_plan is on another communicator. Make both plans on the same one.");
  }
  const auto check_same = [&](const char *what, const auto &read) {
    if (read(target->desc()) == read(plan.desc())) return;
    refuse("output_plan has another {}: {}, against the plan's {}. Make both plans alike in that.",
           what, read(target->desc()), read(plan.desc()));
  };
  using Desc = ferry_mpi_desc;
  check_same("grid", [](const Desc &d) { return std::to_array(d.n); });
  check_same("first_plane", [](const Desc &d) { return d.first_plane; });
  check_same("plane_count", [](const Desc &d) { return d.plane_count; });
  check_same("padded_n", [](const Desc &d) { return toolkit::allocated_extents(d); });
  check_same("precision", [](const Desc &d) {
    return std::string_view(toolkit::is_single(d) ? "single" : "double");
  });
  check_same("kind of grid", [](const Desc &d) {
    return std::string_view(d.kind == FERRY_PW_COMPLEX ? "complex" : "real");
  });
  if (args.diagonal != nullptr)
    refuse("diagonal is given with an output_plan. Leave one of them null.");
  return *target;
}

}  // namespace

ApplyOperands::ApplyOperands(const Plan &plan, const ferry_apply_args *given)
    : args(read_args(given)),
      target(args.output_plan != nullptr ? output_plan_of(plan, args) : plan),
      input(plan.lists("input", args.input, args.count, args.input_distance)),
      output(target.lists("output", args.output, args.count, args.output_distance)),
      potential(factor(plan, "potential", args.potential, plan.slab_size(), args.potential_kind,
                       args.count > 0)),
      diagonal(factor(plan, "diagonal", args.diagonal, input.size, FERRY_FACTOR_REAL,
                      args.count > 0 && args.diagonal != nullptr)) {
  check_kind("potential_kind", args.potential_kind,
             {FERRY_FACTOR_REAL, FERRY_FACTOR_COMPLEX, FERRY_FACTOR_SPINOR});
  check_fits_plan("potential_kind", args.potential_kind, plan, args.count);
  check_operands(input, output, {potential, diagonal});
}

DensityOperands::DensityOperands(const Plan &plan, const ferry_density_args *given)
    : args(read_args(given)),
      input(plan.lists("input", args.input, args.count, args.input_distance)),
      density(factor(plan, "density", args.density, plan.slab_size(), args.density_kind,
                     args.count > 0)) {
  check_kind("density_kind", args.density_kind, {FERRY_FACTOR_REAL, FERRY_FACTOR_SPINOR});
  check_fits_plan("density_kind", args.density_kind, plan, args.count);
  const Array weights{"weights", args.weights,   args.count / fields_in_band(args.density_kind),
                      1,         sizeof(double), args.weights != nullptr ? 1 : 0};
  check_array(density);
  for (const Array &array : {input, weights}) {
    check_array(array);
    check_apart(array, density);
  }
  if (memtype_of(args.weights) == FERRY_MEMORY_DEVICE)
    refuse("weights is device memory. Pass it in host memory.");
}

ConvolveOperands::ConvolveOperands(const Plan &plan, const ferry_convolve_args *given)
    : args(read_args(given)),
      input(plan.grids("input", args.input, args.count, args.input_distance)),
      output(plan.grids("output", args.output, args.count, args.output_distance)),
      kernel(
          factor(plan, "kernel", args.kernel, plan.desc().count, args.kernel_kind, args.count > 0)),
      partner(plan.grids("partner", args.partner, args.count > 0 && args.partner != nullptr ? 1 : 0,
                         0)) {
  check_kind("kernel_kind", args.kernel_kind, {FERRY_FACTOR_REAL, FERRY_FACTOR_COMPLEX});
  check_operands(input, output, {kernel, partner});
}

}  // namespace ferry::mpi
