#include "transform/plans/pointwise.hpp"

#include "runtime/runtime.hpp"
#include "toolkit/pointwise.hpp"
#include "transform/calls/execute.hpp"
#include "transform/plans/routes.hpp"

namespace ferry::core {
namespace {

ferry_pointwise_args describe(const Call &part, int32_t operation, double keep) {
  const Layout &layout = part.input().layout;
  const auto &axes = layout.axes;
  const bool is_list = axes[1].stride == 0;
  return {.struct_size = sizeof(ferry_pointwise_args),
          .n = {axes[0].extent, axes[1].extent, axes[2].extent},
          .padded_n = {is_list ? axes[0].extent : axes[1].stride,
                       is_list ? 1 : axes[2].stride / axes[1].stride},
          .count = part.count,
          .input = part.input().data,
          .input_distance = layout.distance(),
          .output = part.output().data,
          .output_distance = part.output().layout.distance(),
          .factor = part.factor().data,
          .keep = part.output().is_shared && part.first > 0 ? 1 : keep,
          .operation = operation,
          .flags = layout.type.is_single ? FERRY_SINGLE : 0};
}

}  // namespace

const ferry_pointwise_group *pointwise_group_for(int32_t flags, uint64_t demands) {
  const ferry_table &table = table_for(flags);
  return takes(table, table.pointwise, demands) ? table.pointwise : runtime().host.pointwise;
}

Side side_of(const ferry_pointwise_group *group) {
  return runtime().has_devices && group != runtime().host.pointwise ? Side::device : Side::host;
}

void run_pointwise(Call call, int32_t operation, double keep, std::optional<Side> side) {
  const ferry_pointwise_group *group =
      pointwise_group_for(0, toolkit::demands_of(describe(call, operation, keep)));
  const bool needs_doubles =
      call.input().layout.type.is_single && toolkit::needs_doubles(operation, call.scale, keep);
  if (side_of(group) != side || needs_doubles || call.stream == no_device)
    group = runtime().host.pointwise;
  call.operands[1].role = keep == 0 ? Role::written : Role::updated;
  const Needs needs{.side = side_of(group), .band = toolkit::form_of(operation).band};
  execute(call, needs, [&](const Call &part) {
    const ferry_pointwise_args args = describe(part, operation, keep);
    invoke(group, &ferry_pointwise_group::run, &args, part.scale, part.stream.object);
  });
}

void multiply(const Call &call, double keep, Side side) {
  const bool is_complex = call.input().layout.type.is_complex;
  run_pointwise(call, is_complex ? FERRY_TIMES_MIXED : FERRY_TIMES_REAL, keep, side);
}

void run_scaled(const Operation &operation, Direction direction, const Call &call) {
  if (!call.output().layout.type.is_single || !toolkit::is_beyond_floats(call.scale)) {
    operation.run(direction, call);
    return;
  }
  operation.run(direction, call.step(call.input(), call.output()));
  multiply(call.step(call.output(), call.output(), call.scale), 0, Side::host);
}

}  // namespace ferry::core
