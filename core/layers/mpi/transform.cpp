#include "layers/mpi/calls.hpp"
#include "layers/mpi/pass.hpp"
#include "toolkit/operand.hpp"

namespace ferry::mpi {

void transform(const Plan &plan, const TransformArgs &args, double scale, ferry_stream *stream) {
  const bool forward = args.direction == toolkit::Direction::forward;
  using toolkit::Operand;
  const Operand planes = Operand::per_field(
      "planes", args.planes, plan.shape().space.repeated(args.count, args.plane_distance),
      toolkit::Role::read);
  const Operand lists = Operand::per_field(
      "coefficients", args.coefficients,
      plan.shape().frequency.repeated(args.count, args.coefficient_distance), toolkit::Role::read);
  const int64_t step = std::min(args.count, plan.exchange().most_fields());
  std::optional<Route> route;
  Pass pass(plan, forward ? Call::forward : Call::backward, stream);
  pass.require_same({"count", args.count});
  pass.local([&] {
    toolkit::Operands operands{planes, lists};
    toolkit::check_operands(operands, args.count, nullptr);
    route.emplace(plan, step, stream);
  });
  for (int64_t first = 0; route && first < args.count; first += step) {
    const int64_t fields = std::min(step, args.count - first);
    const int64_t together = args.plane_distance == plan.slab_size() ? fields : 1;
    const auto run_planes = [&](int64_t field) {
      route->run_planes(args.direction, field, planes.field(first + field), together);
    };
    const auto run_sticks = [&](int64_t field) {
      route->run_sticks(args.direction, field, lists.field(first + field), scale);
    };
    forward ? pass.each(fields, run_planes, together) : pass.each(fields, run_sticks);
    pass.exchange(*route, args.direction, fields);
    forward ? pass.each(fields, run_sticks) : pass.each(fields, run_planes, together);
  }
  pass.settle();
}

}  // namespace ferry::mpi
