// The entry point of ferry/pointwise.h.
#include "transform/plans/pointwise.hpp"

#include "runtime/device.hpp"
#include "runtime/range.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/pointwise.hpp"
#include "transform/plans/descriptors.hpp"
#include "transform/trials/placing.hpp"
#include "vtable/table.hpp"

namespace ferry::core {
namespace {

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
  Call call{.operands = {{}, {}, {}}, .count = args.count};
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

// The call has no plan, so its shape counts only roughly.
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
  if (pointwise_group_for(args.flags, toolkit::demands_of(args)) == runtime().host.pointwise ||
      call.stream == no_device || (may_move && settings.placement == toolkit::Placement::host)) {
    on(host_route)(call.for_host());
  } else if (!settings.verifies && !may_move) {
    on(0)(call);
  } else {
    Subject subject{.name = "pointwise", .flags = args.flags};
    subject.space_steps[0] = toolkit::is_padded(args) ? 1 : 0;
    for (size_t axis = 0; axis < 3; ++axis)
      subject.n[axis] = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(args.n[axis])));
    const Task task{"arithmetic", args.operation, toolkit::form_of(args.operation).band};
    const auto prepare = [&](int number) {
      return number == composed_route ? Kernel{} : Kernel{on(number)};
    };
    place_and_run({{subject},
                   task,
                   call,
                   routes_of(runtime().host, nullptr),
                   1,
                   1,
                   false,
                   std::cref(prepare)},
                  {});
  }
}

}  // namespace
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
                      .in_place = call.output().is_shared ? nullptr : "equal distances",
                      .is_on_host = (known.flags & FERRY_ON_HOST) != 0};
    admit(call, terms);
    std::atomic<bool> has_queued_work;
    start(call, terms, has_queued_work,
          [&](const Call &given) { run_on_proven_route(given, known); });
  });
}
