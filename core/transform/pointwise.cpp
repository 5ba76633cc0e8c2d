#include "transform/pointwise.hpp"

#include <bit>

#include "runtime/device.hpp"
#include "runtime/range.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/pointwise.hpp"
#include "transform/descriptors.hpp"
#include "transform/execute.hpp"
#include "transform/routes.hpp"
#include "transform/verdicts.hpp"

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
          .factor = part.operands[2].data,
          .keep = part.output().is_shared && part.first > 0 ? 1 : keep,
          .operation = operation,
          .flags = layout.type.is_single ? FERRY_SINGLE : 0};
}

Call call_of(const ferry_pointwise_args &args) {
  const toolkit::PointwiseForm form = toolkit::form_of(args.operation);
  const auto grid = [&](int64_t width, int64_t count, int64_t distance) {
    return Layout::grid({(args.flags & FERRY_SINGLE) != 0, width == 2},
                        {args.n[0], args.n[1], args.n[2]}, {args.padded_n[0], args.padded_n[1]})
        .repeated(count, distance);
  };
  const auto shared = [&](int64_t width) {
    return grid(width, form.band == 2 ? 4 : 1, args.padded_n[0] * args.padded_n[1] * args.n[2]);
  };
  Call call{.operands = {}, .count = args.count};
  call.operands[0] = Operand::per_field(
      "input", args.input, grid(form.input_width, args.count, args.input_distance), Role::read);
  call.operands[1] =
      form.factor_width == 0
          ? Operand::shared("output", args.output, shared(1), Role::written)
          : Operand::per_field("output", args.output,
                               grid(form.output_width, args.count, args.output_distance),
                               Role::written);
  if (args.factor != nullptr || args.operation == FERRY_TIMES_SPINOR) {
    call.operands[2] =
        Operand::shared("factor", args.factor, shared(form.factor_width), Role::read);
  }
  return call;
}

// The public call has no plan, so its shape counts only roughly.
void run_on_proven_route(const Call &call, const ferry_pointwise_args &args) {
  const Settings &settings = runtime().settings;
  const Side side = pointwise_side(args);
  const auto on = [&](int route) {
    return [&, route](const Call &given) {
      run_pointwise(given, args.operation, given.keep,
                    route == host_route ? std::nullopt : std::optional(side));
    };
  };
  const bool may_move = settings.placement != toolkit::Placement::device && is_placeable(call);
  int route = 0;
  if (pointwise_group_for(args.flags, toolkit::demands_of(args)) == runtime().host.pointwise ||
      (may_move && settings.placement == toolkit::Placement::host)) {
    route = host_route;
  } else if (settings.verifies || may_move) {
    Subject subject{
        .name = "pointwise", .flags = args.flags, .details = {toolkit::is_padded(args) ? 1 : 0}};
    for (size_t axis = 0; axis < 3; ++axis)
      subject.n[axis] = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(args.n[axis])));
    const Task task{Job::pointwise, args.operation, toolkit::form_of(args.operation).band};
    const auto prepare = [&](int number) {
      return number == composed_route ? Kernel{} : Kernel{on(number)};
    };
    route = decide({subject, task, call, path_of(call, task, false),
                    routes_of(runtime().host, nullptr), 1, 1, false, std::cref(prepare)})
                .route;
  }
  on(route)(call);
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
  if (side_of(group) != side || needs_doubles) group = runtime().host.pointwise;
  call.operands[1].role = keep == 0 ? Role::written : Role::updated;
  const Needs needs{.side = side_of(group), .band = toolkit::form_of(operation).band};
  execute(call, needs, [&](const Call &part) {
    const ferry_pointwise_args args = describe(part, operation, keep);
    invoke(group, &ferry_pointwise_group::run, &args, part.scale, part.stream.object);
  });
}

}  // namespace ferry::core

ferry_status ferry_pointwise(const ferry_pointwise_args *args, double scale, ferry_stream *stream) {
  using namespace ferry::core;
  return guarded(__func__, [&] {
    const Range range("ferry_pointwise");
    const ferry_pointwise_args known = checked(args);
    Call call = call_of(known);
    call.scale = scale;
    call.keep = known.keep;
    const Terms terms{.device = stream != nullptr ? stream->device : chosen_device(),
                      .owner = stream != nullptr ? "the stream" : "ferry's choice",
                      .stream = stream,
                      .in_place = call.output().is_shared ? nullptr : "equal distances"};
    admit(call, terms);
    std::atomic<bool> has_queued_work;
    start(call, terms, has_queued_work, [&] { run_on_proven_route(call, known); });
  });
}
