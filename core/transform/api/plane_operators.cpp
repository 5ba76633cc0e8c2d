// The operators of ferry/pw_halves.h. A field is one plane's sticks, and the potential or density
// is one shared grid, of which each part takes its own planes.
#include "memory/staging.hpp"
#include "runtime/range.hpp"
#include "toolkit/pointwise.hpp"
#include "transform/plans/backend_operation.hpp"
#include "transform/plans/plan.hpp"
#include "transform/plans/pointwise.hpp"

using namespace ferry::core;

namespace {

// Consecutive planes as one grid.
Layout stacked(const Shape &shape, int64_t planes, bool is_complex) {
  Layout grid = shape.space;
  grid.type = grid.type.as(is_complex);
  if (!grid.is_empty()) grid.axes[2].extent = planes;
  return grid;
}

Operand planes_for(const Call &part, Operand grid) {
  grid.data += part.first * grid.layout.axes[2].stride * grid.layout.type.bytes();
  grid.layout.axes[2].extent = part.count;
  return grid;
}

void compose(bool is_apply, const Operation &operation, const Shape &shape, const Call &part) {
  const bool is_complex = shape.space.type.is_complex;
  const Temporary scratch(shape.space.repeated(part.count, shape.space_distance), operation.side(),
                          part.stream);
  const Operand planes = scratch.as(Role::written);
  Operand grid = planes;
  grid.layout = stacked(shape, part.count, is_complex);
  operation.run(Direction::backward, part.step(part.input(), planes));
  if (is_apply) {
    multiply(part.step(grid, grid, 1, planes_for(part, part.factor())), 0, operation.side());
    unrepeatable([&] { operation.run(Direction::forward, part.step(planes, part.output())); });
    return;
  }
  unrepeatable([&] {
    run_pointwise(part.step(grid, planes_for(part, part.output()), part.scale),
                  is_complex ? FERRY_SQUARE_COMPLEX : FERRY_SQUARE_REAL, 1, operation.side());
  });
}

void run_own(bool is_apply, const OwnOperators &backend, const Call &part) {
  ferry_work work = work_of(part);
  if (is_apply) {
    invoke(backend.on_planes, &ferry_plane_operator_group::apply, backend.plan, &work,
           planes_for(part, part.factor()).data);
    return;
  }
  work.output = planes_for(part, part.output()).data;
  invoke(backend.on_planes, &ferry_plane_operator_group::add_density, backend.plan, &work);
}

void run(bool is_apply, ferry_plane_plan &plan, int64_t count, const void *sticks, const void *grid,
         double scale, const ferry_stream *stream) {
  ferry::toolkit::check_batch(count);
  const Shape &shape = plan.shape();
  const Operand input = Operand::per_field(
      "sticks", sticks, shape.frequency.repeated(count, shape.frequency.span()), Role::read);
  const Layout reals = stacked(shape, count, false);
  Call call{.operands = {input, Operand::shared("density", grid, reals, Role::updated)},
            .count = count,
            .scale = scale};
  if (is_apply)
    call.operands = {input, input.as(Role::written),
                     Operand::shared("potential", grid, reals, Role::read)};
  const Terms terms = plan.terms(stream, is_apply ? "" : nullptr);
  admit(call, terms);
  if (plan.routes() == nullptr || scale == 0) return;
  const Task task{
      .name = is_apply ? "apply" : "add_density",
      .fits_floats = !reals.type.is_single || !ferry::toolkit::is_beyond_floats(scale, 0x1p60),
      .list_sums = is_apply ? 1 : 2,
      .grid_sums = is_apply ? 1 : 0};
  const auto body = [&](const Operations &operations, const Call &given) {
    const Operation &operation = *operations[0];
    const OwnOperators backend = operation.own_operators();
    const ferry_plane_operator_group *const group = backend.on_planes;
    const bool is_own = group != nullptr && task.fits_floats &&
                        (is_apply ? group->apply != nullptr : group->add_density != nullptr);
    execute(given,
            {.side = operation.side(), .scratch_bytes = is_own ? 0 : shape.space.span_bytes()},
            [&](const Call &part) {
              is_own ? run_own(is_apply, backend, part) : compose(is_apply, operation, shape, part);
            });
  };
  start(call, terms, plan.has_queued_work,
        [&](const Call &given) { plan.routes()->run(task, given, {}, body); });
}

}  // namespace

ferry_status ferry_plane_apply(ferry_plane_plan *plan, int64_t count, const void *potential,
                               void *sticks, ferry_stream *stream) {
  return guarded(__func__, [&] {
    const Range range("ferry_plane_apply");
    run(true, require(plan, "the plan"), count, sticks, potential, 1, stream);
  });
}

ferry_status ferry_plane_add_density(ferry_plane_plan *plan, int64_t count, const void *sticks,
                                     void *density, double weight, ferry_stream *stream) {
  return guarded(__func__, [&] {
    const Range range("ferry_plane_add_density");
    run(false, require(plan, "the plan"), count, sticks, density, weight, stream);
  });
}
