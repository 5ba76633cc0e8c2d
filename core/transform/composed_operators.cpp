#include "transform/composed_operators.hpp"

#include "memory/staging.hpp"
#include "toolkit/pointwise.hpp"
#include "transform/execute.hpp"
#include "transform/pointwise.hpp"

namespace ferry::core {
namespace {

int32_t product_of(const Operand &factor, const Operand &fields) {
  if (!fields.layout.type.is_complex) return FERRY_TIMES_REAL;
  return !factor.is_empty() && factor.layout.type.is_complex ? FERRY_TIMES_COMPLEX
                                                             : FERRY_TIMES_MIXED;
}

Temporary grids_for(const Transforms &plan, const Call &part) {
  return {plan.shape.space.repeated(part.count, plan.shape.space_distance), plan.operation.side(),
          part.stream};
}

Temporary lists_for(const Transforms &plan, const Call &part) {
  const Layout &list = plan.shape.frequency;
  return {list.repeated(part.count, list.span()), plan.operation.side(), part.stream};
}

// The transform that writes the output, where that has nothing to keep.
void transform_last(const Transforms &plan, Direction direction, const Call &part,
                    const Operand &from) {
  const auto run = [&] {
    run_scaled(plan.operation, direction, part.step(from, part.output(), part.scale));
  };
  part.is_in_place() ? unrepeatable(run) : run();
}

}  // namespace

void multiply(const Call &call, double keep, Side side) {
  run_pointwise(call, product_of(call.operands[2], call.input()), keep, side);
}

void run_scaled(const Operation &operation, Direction direction, const Call &call) {
  if (!call.output().layout.type.is_single || !toolkit::is_beyond_floats(call.scale)) {
    operation.run(direction, call);
    return;
  }
  operation.run(direction, call.step(call.input(), call.output()));
  multiply(call.step(call.output(), call.output(), call.scale), 0, Side::host);
}

// Only the last step of each writes the output, so a lack of memory before that does no harm.
void compose_apply(const Transforms &from, const Transforms &to, const Call &part,
                   int32_t potential_kind, double keep) {
  const Operand &potential = part.operands[2];
  const Operand &diagonal = part.operands[3];
  const Side side = from.operation.side();
  const Temporary grid_scratch = grids_for(from, part);
  const Operand grids = grid_scratch.as(Role::written);
  from.operation.run(Direction::backward, part.step(part.input(), grids));
  run_pointwise(
      part.step(grids, grids, 1, potential),
      potential_kind == FERRY_FACTOR_SPINOR ? FERRY_TIMES_SPINOR : product_of(potential, grids), 0,
      side);
  if (keep == 0 && diagonal.is_empty()) {
    transform_last(to, Direction::forward, part, grids);
    return;
  }
  const Temporary list_scratch = lists_for(to, part);
  const Operand lists = list_scratch.as(Role::written);
  run_scaled(to.operation, Direction::forward, part.step(grids, lists, part.scale));
  if (!diagonal.is_empty()) multiply(part.step(part.input(), lists, 1, diagonal), 1, side);
  unrepeatable([&] { multiply(part.step(lists, part.output()), keep, side); });
}

void compose_density(const Transforms &plan, const Call &part, int32_t density_kind,
                     const double *weights) {
  const Temporary grid_scratch = grids_for(plan, part);
  const Operand grids = grid_scratch.as(Role::written);
  plan.operation.run(Direction::backward, part.step(part.input(), grids));
  const int32_t plain = grids.layout.type.is_complex ? FERRY_SQUARE_COMPLEX : FERRY_SQUARE_REAL;
  const int64_t band = density_kind == FERRY_FACTOR_SPINOR ? 2 : 1;
  unrepeatable([&] {
    // Neighbours of one weight, as occupied bands are, go together.
    for (int64_t first = 0, end = 0; first < part.count / band; first = end) {
      for (end = first + 1; end < part.count / band && weights[end] == weights[first];) ++end;
      run_pointwise(part.step(grids.part(first * band, (end - first) * band), part.output(),
                              part.scale * weights[first]),
                    band == 2 ? FERRY_SQUARE_SPINOR : plain, 1, plan.operation.side());
    }
  });
}

void compose_convolve(const Transforms &plan, const Call &part, double keep) {
  const Operand &kernel = part.operands[2];
  const Operand &partner = part.operands[3];
  const Side side = plan.operation.side();
  const Temporary list_scratch = lists_for(plan, part);
  const Operand lists = list_scratch.as(Role::written);
  const auto filter = [&](const Operand &grids) {
    plan.operation.run(Direction::forward, part.step(grids, lists));
    multiply(part.step(lists, lists, 1, kernel), 0, side);
  };
  if (keep == 0 && partner.is_empty()) {
    filter(part.input());
    transform_last(plan, Direction::backward, part, lists);
    return;
  }
  const Temporary grid_scratch = grids_for(plan, part);
  const Operand grids = grid_scratch.as(Role::written);
  if (!partner.is_empty()) {
    run_pointwise(part.step(part.input(), grids, 1, partner),
                  grids.layout.type.is_complex ? FERRY_TIMES_CONJUGATE : FERRY_TIMES_REAL, 0, side);
  }
  filter(partner.is_empty() ? part.input() : grids);
  run_scaled(plan.operation, Direction::backward, part.step(lists, grids, part.scale));
  unrepeatable([&] { multiply(part.step(grids, part.output(), 1, partner), keep, side); });
}

}  // namespace ferry::core
