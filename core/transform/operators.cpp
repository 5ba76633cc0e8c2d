// The entry points of ferry/operators.h. Each lists its operands, and names two kernels: the
// backend's own operator, and the composition that serves where there is none.
#include <vector>

#include "runtime/log.hpp"
#include "runtime/range.hpp"
#include "toolkit/operator_operands.hpp"
#include "toolkit/pointwise.hpp"
#include "transform/composed_operators.hpp"
#include "transform/execute.hpp"
#include "transform/plan.hpp"
#include "transform/pointwise.hpp"

using namespace ferry::core;
using namespace ferry::toolkit;

namespace {

void check_output_plan(const ferry_pw_plan &plan, const ferry_pw_plan &other) {
  check_same_grid(plan.desc, other.desc);
  if (other.device() == plan.device()) return;
  refuse("output_plan has the device {}, but the plan has {}. Make the two agree.", other.device(),
         plan.device());
}

// The arguments that a backend gets for one part.
template <class Args>
Args for_part(Args args, const Call &part) {
  args.count = part.count;
  args.input = part.input().data;
  args.input_distance = part.input().layout.distance();
  if constexpr (requires { args.output; }) {
    args.output = part.output().data;
    args.output_distance = part.output().layout.distance();
  }
  return args;
}

// With no G vectors, an operator adds nothing to what it keeps.
void keep_only(const ferry_pw_plan &plan, const Call &call, double keep) {
  if (keep == 0) {
    clear(call.output(), call.stream);
  } else {
    multiply(call.step(call.output(), call.output(), keep), 0, pointwise_side(plan.desc));
  }
}

// A backend's own operators hold each factor in the plan's precision.
bool can_hold(const ferry_pw_plan &plan, double factor, double largest = 0x1p120) {
  return !is_single(plan.desc) || !is_beyond_floats(factor, largest);
}

Transforms transforms_of(const ferry_pw_plan &plan) {
  return {*plan.operation(), plan.shape()};
}

void run_operator(ferry_pw_plan &plan, const Call &call, int64_t band, bool is_own,
                  const Kernel &own, const Kernel &composed) {
  const Side side = plan.operation()->side();
  const size_t grid_bytes = plan.shape().space.span_bytes();
  Needs needs{
      .side = side, .band = band, .scratch_bytes = is_own && side == Side::host ? 0 : grid_bytes};
  if (!is_own) {
    const bool multiplies_there = side == Side::host || pointwise_side(plan.desc) == side;
    if (!multiplies_there) needs.side.reset();
    if (!plan.has_logged_composing.test_and_set()) {
      log(FERRY_LOG_INFO, "composing a plan's operators from its transforms{}",
          multiplies_there ? "" : ", and staging their arithmetic through the host");
    }
  }
  execute(call, needs, is_own ? own : composed);
}

void apply(ferry_pw_plan &plan, ferry_apply_args args, double scale, const ferry_stream *stream) {
  const int32_t kind = args.potential_kind;
  const int64_t band = fields_in_band(kind);
  ferry_pw_plan &target = args.output_plan != nullptr ? *args.output_plan : plan;
  if (&target != &plan) check_output_plan(plan, target);
  args.output_plan = nullptr;
  Call call{.operands = operands_of(args, plan.shape(), target.shape()),
            .count = args.count,
            .scale = scale};
  const Terms terms{plan.device(), "the plan", stream, "equal distances"};
  admit(call, terms);
  start(call, terms, plan.has_queued_work, [&] {
    if (plan.has_queued_work) target.has_queued_work = true;
    if (plan.operation() == nullptr) {
      keep_only(plan, call, args.keep);
      return;
    }
    const OwnOperators from = plan.operation()->own_operators();
    const OwnOperators to = target.operation()->own_operators();
    const auto own = [&](const Call &part) {
      ferry_apply_args given = for_part(args, part);
      given.potential = part.operands[2].data;
      given.diagonal = part.operands[3].data;
      invoke(from.group, &ferry_operator_group::apply, from.plan, to.plan, &given, scale,
             part.stream.object);
    };
    const bool is_own = from.group != nullptr && from.group == to.group && can_hold(plan, scale) &&
                        can_hold(plan, args.keep);
    run_operator(plan, call, band, is_own, own, [&](const Call &part) {
      compose_apply(transforms_of(plan), transforms_of(target), part, kind, args.keep);
    });
  });
}

void add_density(ferry_pw_plan &plan, const ferry_density_args &args, double scale,
                 const ferry_stream *stream) {
  const int32_t kind = args.density_kind;
  const int64_t band = fields_in_band(kind);
  Call call{.operands = operands_of(args, plan.shape()), .count = args.count, .scale = scale};
  const Terms terms{plan.device(), "the plan", stream};
  admit(call, terms);
  // The weights are read here, so they neither travel nor make the call wait.
  check_weights(std::exchange(call.operands[2], {}));
  if (plan.operation() == nullptr) return;
  start(call, terms, plan.has_queued_work, [&] {
    const std::vector<double> ones(args.weights == nullptr ? args.count / band : 0, 1.0);
    const auto weights_of = [&](const Call &part) {
      return (args.weights != nullptr ? args.weights : ones.data()) + (part.first / band);
    };
    const OwnOperators backend = plan.operation()->own_operators();
    const auto own = [&](const Call &part) {
      ferry_density_args given = for_part(args, part);
      given.weights = weights_of(part);
      given.density = part.output().data;
      invoke(backend.group, &ferry_operator_group::add_density, backend.plan, &given, scale,
             part.stream.object);
    };
    const bool is_own = backend.group != nullptr &&
                        std::all_of(weights_of(call), weights_of(call) + (args.count / band),
                                    [&](double weight) { return can_hold(plan, scale * weight); });
    run_operator(plan, call, band, is_own, own, [&](const Call &part) {
      compose_density(transforms_of(plan), part, kind, weights_of(part));
    });
  });
}

void convolve(ferry_pw_plan &plan, const ferry_convolve_args &args, double scale,
              const ferry_stream *stream) {
  Call call{.operands = operands_of(args, plan.shape()), .count = args.count, .scale = scale};
  const Terms terms{plan.device(), "the plan", stream, "equal distances"};
  admit(call, terms);
  start(call, terms, plan.has_queued_work, [&] {
    if (plan.operation() == nullptr) {
      keep_only(plan, call, args.keep);
      return;
    }
    const OwnOperators backend = plan.operation()->own_operators();
    const auto own = [&](const Call &part) {
      ferry_convolve_args given = for_part(args, part);
      given.kernel = part.operands[2].data;
      given.partner = part.operands[3].data;
      invoke(backend.group, &ferry_operator_group::convolve, backend.plan, &given, scale,
             part.stream.object);
    };
    // The scale may multiply the kernel first, so it leaves that half of a float's range.
    const bool is_own =
        backend.group != nullptr && can_hold(plan, scale, 0x1p60) && can_hold(plan, args.keep);
    run_operator(plan, call, 1, is_own, own,
                 [&](const Call &part) { compose_convolve(transforms_of(plan), part, args.keep); });
  });
}

template <class Args, class Run>
ferry_status enter(const char *name, const Run &run, ferry_pw_plan *plan, const Args *args,
                   double scale, const ferry_stream *stream) {
  return guarded(name, [&] {
    const Range range(name);
    // NOLINTNEXTLINE(misc-const-correctness): `run` changes it
    ferry_pw_plan &known = require(plan, "the plan");
    run(known, read_arguments(args), scale, stream);
  });
}

}  // namespace

ferry_status ferry_pw_apply(ferry_pw_plan *plan, const ferry_apply_args *args, double scale,
                            ferry_stream *stream) {
  return enter(__func__, apply, plan, args, scale, stream);
}

ferry_status ferry_pw_add_density(ferry_pw_plan *plan, const ferry_density_args *args, double scale,
                                  ferry_stream *stream) {
  return enter(__func__, add_density, plan, args, scale, stream);
}

ferry_status ferry_pw_convolve(ferry_pw_plan *plan, const ferry_convolve_args *args, double scale,
                               ferry_stream *stream) {
  return enter(__func__, convolve, plan, args, scale, stream);
}
