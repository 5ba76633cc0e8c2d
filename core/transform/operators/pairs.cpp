#include "transform/operators/pairs.hpp"

#include "memory/staging.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/operators.hpp"
#include "transform/operators/even_kernel.hpp"
#include "transform/plans/pointwise.hpp"

namespace ferry::core {
namespace {

// A layer with plans of its own may have copied the host's entry, which would misread them.
bool has_entry(const ferry_operator_group *group) {
  const ferry_table &host = runtime().host;
  return group != nullptr && group->exchange != nullptr &&
         (group == host.operators || group->exchange != host.operators->exchange ||
          runtime().table.pw == host.pw);
}

Operand shared(Operand operand) {
  operand.is_shared = true;
  return operand;
}

// The up or the down fields of some spinors.
Operand component(const Operand &spinors, int64_t which) {
  Operand fields = spinors.part(which, 1);
  fields.layout = spinors.layout.repeated(spinors.fields() / 2, 2 * spinors.layout.distance());
  return fields;
}

}  // namespace

Pairs::Pairs(ferry_pw_plan &plan, const Description &description, const Operation &operation,
             const Call &call, int64_t weights, Writer writer)
    : plan_(plan),
      operation_(operation),
      backend_(operation.own_operators()),
      call_(call),
      kernel_(call.operands[toolkit::kernel_operand]),
      band_(description.band),
      writer_(std::move(writer)),
      is_fused_(has_entry(backend_.group) && fits_floats(description, call, weights)),
      shares_round_trips_(is_fused_ && description.kind != toolkit::two_sets &&
                          (!plan.shape().space.type.is_complex ||
                           (operation.side() == Side::host && kernel_.location.host_reaches() &&
                            is_even(plan, operation, kernel_, call.stream)))) {}

void Pairs::add(const Block &bands, const Block *orbitals, double keep) const {
  const bool is_both_ways = orbitals == nullptr || !orbitals->sums.is_empty();
  if (is_both_ways && shares_round_trips_ && add_fused(bands, orbitals, keep)) return;
  add_one_way(bands, orbitals != nullptr ? *orbitals : bands, keep);
  if (is_both_ways && orbitals != nullptr) add_one_way(*orbitals, bands, 1);
}

// Says whether the backend has done it.
bool Pairs::add_fused(const Block &bands, const Block *orbitals, double keep) const {
  const Block other = orbitals != nullptr ? *orbitals : Block{{}, {}, bands.weights};
  const Call blocks{.operands = {shared(bands.grids.as(Role::read)),
                                 shared(bands.sums.as(keep == 0 ? Role::written : Role::updated)),
                                 shared(other.grids.as(Role::read)), kernel_,
                                 shared(other.sums.as(Role::updated))},
                    .stream = call_.stream};
  const auto run = [&](const Call &staged) {
    const Operand &grids = staged.operands[toolkit::orbitals_operand];
    const Operand &sums = staged.operands[toolkit::orbital_output_operand];
    const ferry_exchange_args args{.struct_size = sizeof args,
                                   .count = staged.input().fields(),
                                   .input = staged.input().data,
                                   .input_distance = staged.input().layout.distance(),
                                   .output = staged.output().data,
                                   .output_distance = staged.output().layout.distance(),
                                   .band_plan = nullptr,
                                   .orbital_count = grids.is_empty() ? 0 : grids.fields(),
                                   .orbitals = grids.data,
                                   .orbital_distance = grids.layout.distance(),
                                   .orbital_plan = nullptr,
                                   .weights = other.weights,
                                   .kernel = staged.operands[toolkit::kernel_operand].data,
                                   .keep = keep,
                                   .components = static_cast<int32_t>(band_),
                                   .with_itself = orbitals == nullptr ? 1 : 0,
                                   .flags = 0,
                                   .unused = 0,
                                   .orbital_output = sums.data,
                                   .orbital_output_distance = sums.layout.distance(),
                                   .band_weights = sums.is_empty() ? nullptr : bands.weights};
    invoke(backend_.group, &ferry_operator_group::exchange, backend_.plan, &args, call_.scale,
           call_.stream.object);
  };
  try {
    writer_(other.sums, [&] {
      writer_(bands.sums, [&] { execute(blocks, {.side = operation_.side()}, run); });
    });
  } catch (const Error &error) {
    if (error.status() != FERRY_UNSUPPORTED && !is_worth_retrying(error)) throw;
    return false;
  }
  return true;
}

void Pairs::add_one_way(const Block &bands, const Block &orbitals, double keep) const {
  const Block acting{orbitals.grids, {}, orbitals.weights};
  if (is_fused_ && add_fused(bands, &acting, keep)) return;
  for (int64_t j = 0; j < orbitals.grids.fields() / band_; ++j) {
    if (orbitals.weights[j] == 0) continue;
    const Operand orbital = orbitals.grids.part(j * band_, band_);
    const double scale = call_.scale * orbitals.weights[j];
    writer_(bands.sums, [&] {
      band_ == 2 ? add_spinor(bands, orbital, scale, keep)
                 : convolve(bands.grids, bands.sums, orbital, scale, keep);
    });
    keep = 1;
  }
  const Call nothing{.operands = {}, .stream = call_.stream, .keep = keep};
  if (keep != 1) writer_(bands.sums, [&] { keep_only(plan_, nothing, bands.sums); });
}

void Pairs::add_spinor(const Block &bands, const Operand &orbital, double scale,
                       double keep) const {
  const Shape &shape = plan_.shape();
  const Side side = operation_.side();
  const bool is_complex = shape.space.type.is_complex;
  const Call spinors = call_.step(bands.grids, bands.sums.as(Role::updated));
  execute(spinors, {.side = {}, .band = 2, .scratch_bytes = shape.space.span_bytes()},
          [&](const Call &part) {
            const Temporary scratch(shape.space.repeated(part.count / 2, shape.space_distance),
                                    side, part.stream);
            const Operand densities = scratch.as(Role::written);
            const auto factor = [&](int64_t c) {
              return shared(orbital.part(c, 1).as(Role::read));
            };
            for (const int c : {0, 1}) {
              run_pointwise(part.step(component(part.input(), c), densities, 1, factor(c)),
                            is_complex ? FERRY_TIMES_CONJUGATE : FERRY_TIMES_REAL, c, side);
            }
            unrepeatable([&] {
              convolve(densities, densities, {}, scale, 0);
              for (const int c : {0, 1}) {
                run_pointwise(part.step(densities, component(part.output(), c), 1, factor(c)),
                              is_complex ? FERRY_TIMES_COMPLEX : FERRY_TIMES_REAL, keep, side);
              }
            });
          });
}

void Pairs::convolve(const Operand &from, const Operand &to, const Operand &partner, double scale,
                     double keep) const {
  const ferry_convolve_args args{.struct_size = sizeof args,
                                 .count = from.fields(),
                                 .input = from.data,
                                 .input_distance = from.layout.distance(),
                                 .output = to.data,
                                 .output_distance = to.layout.distance(),
                                 .kernel = kernel_.data,
                                 .partner = partner.data,
                                 .keep = keep,
                                 .kernel_kind = FERRY_FACTOR_REAL,
                                 .flags = 0};
  const Description description = toolkit::describe(args, plan_.shape(), {});
  Call call{description.operands, args.count, 0, scale, call_.stream, keep};
  for (Operand &operand : call.operands) {
    for (const Operand *known : {&from, &to, &partner, &kernel_}) {
      if (known->data == operand.data) operand.location = known->location;
    }
  }
  run_operator(plan_, description, {borrowed(operation_)}, call);
}

}  // namespace ferry::core
