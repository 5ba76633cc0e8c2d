#include "transform/operators/composed.hpp"

#include "memory/staging.hpp"
#include "transform/plans/pointwise.hpp"

namespace ferry::core {
namespace {

using toolkit::Space;
using toolkit::Step;

// Neighbours of one weight, as occupied bands are, go together.
void add_squares(const Call &squares, int32_t operation, int64_t band, const double *weights,
                 Side side) {
  for (int64_t first = 0, end = 0; first < squares.count / band; first = end) {
    for (end = first + 1; end < squares.count / band && weights[end] == weights[first];) ++end;
    run_pointwise(squares.step(squares.input().part(first * band, (end - first) * band),
                               squares.output(), squares.scale * weights[first]),
                  operation, 1, side);
  }
}

}  // namespace

// Only the last step writes the output, so a lack of memory before that does no harm.
void compose(const Description &description, const Operations &operations, const Call &part,
             const double *weights) {
  const Side side = operations[0]->side();
  std::array<std::optional<Temporary>, 2> scratch;  // the value lives on grids or on lists
  const auto scratch_in = [&](Space space, size_t plan) {
    const Shape &shape = *description.plans[plan].shape;
    auto &own = scratch[space == Space::grid ? 0 : 1];
    if (!own) {
      own.emplace(space == Space::grid
                      ? shape.space.repeated(part.count, shape.space_distance)
                      : shape.frequency.repeated(part.count, shape.frequency.span()),
                  operations[plan]->side(), part.stream);
    }
    return own->as(Role::written);
  };
  Operand value = part.input();
  for (const Step &step : description.steps) {
    const bool is_last = &step + 1 == description.steps.end();
    const double scale = step.is_scaled ? part.scale : 1;
    const bool writes_output =
        is_last && (step.is_transform() ? part.keep == 0 : step.kind != Step::add_input);
    const Operand from = step.kind == Step::add_input ? part.input() : value;
    if (writes_output) {
      value = part.output();
    } else if (step.is_transform()) {
      value = scratch_in(step.kind == Step::backward ? Space::grid : Space::list, step.index);
    } else {
      value = scratch_in(description.meanings[step.index].space, 0);
    }
    const auto run = [&] {
      if (step.is_transform()) {
        run_scaled(*operations[step.index], step.direction(), part.step(from, value, scale));
      } else if (step.kind == Step::add_squares) {
        add_squares(part.step(from, value, scale), step.operation, description.band, weights, side);
      } else {
        const double keep = step.kind == Step::add_input ? 1 : 0;
        run_pointwise(part.step(from, value, scale, part.operands[step.index]), step.operation,
                      writes_output ? part.keep : keep, side);
      }
    };
    writes_output && (!step.is_transform() || part.is_in_place()) ? unrepeatable(run) : run();
    if (writes_output) return;
  }
  unrepeatable([&] { multiply(part.step(value, part.output()), part.keep, side); });
}

}  // namespace ferry::core
