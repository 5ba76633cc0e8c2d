#include "mpi/calls.hpp"
#include "mpi/pass.hpp"

namespace ferry::mpi {

void transform(const Plan &plan, const TransformArgs &args, double scale, ferry_stream *stream) {
  const bool forward = args.direction == toolkit::Direction::forward;
  const Array planes = plan.grids("planes", args.planes, args.count, args.plane_distance);
  const Array lists =
      plan.lists("coefficients", args.coefficients, args.count, args.coefficient_distance);
  const int64_t step = std::min(args.count, plan.exchange().most_fields());
  std::optional<Route> route;
  Pass pass(plan, forward ? Call::forward : Call::backward, stream);
  pass.require_same({"count", args.count});
  pass.local([&] {
    check_array(planes);
    check_array(lists);
    check_apart(planes, lists);
    route.emplace(plan, step, stream);
  });
  for (int64_t first = 0; route && first < args.count; first += step) {
    const int64_t fields = std::min(step, args.count - first);
    const int64_t together = planes.distance == planes.size ? fields : 1;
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
