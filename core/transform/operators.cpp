// The entry points of ferry/operators.h. Each lists its operands, and names two kernels: the
// backend's own operator, and the composition that serves where there is none.
#include <vector>

#include "memory/staging.hpp"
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
  if (other.predates_a_reset())
    refuse("output_plan's device has been reset. Destroy that plan, and make it again.");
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
    args.keep = part.keep;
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

// Backends take a spinor's four grids with no gap. If operand `index` has one, the body gets a
// copy.
template <class Body>
void without_gaps(const ferry_pw_plan &plan, Call call, size_t index, Side side, const Body &body) {
  const Operand given = call.operands[index];
  const int64_t distance = plan.shape().space_distance;
  if (given.layout.distance() == 0 || given.layout.distance() == distance) {
    body(call);
    return;
  }
  const Temporary packed(given.layout.repeated(4, distance),
                         given.is_reached_from(side) ? side : Side::host, call.stream);
  call.operands[index] = packed.as(given.role);
  call.operands[index].is_shared = true;
  const auto copy_grids = [&](const Operand &from, const Operand &to) {
    for (int64_t g = 0; g < 4; ++g)
      multiply(call.step(from.grid(g), to.grid(g)), 0,
               given.location.host_reaches() ? Side::host : side);
  };
  const auto copy_back = [&] {
    if (given.is_written()) unrepeatable([&] { copy_grids(call.operands[index], given); });
  };
  copy_grids(given, call.operands[index]);
  try {
    body(call);
  } catch (const Unfinished &) {
    copy_back();
    throw;
  }
  copy_back();
}

// A band of weight 0 adds nothing, whatever it holds. So the kernel gets each run of the others.
void for_each_weighted(const Call &part, int64_t band, const auto &kernel) {
  const auto counts = [&](int64_t field) {
    return field < part.count && part.scale * part.weights[(part.first + field) / band] != 0;
  };
  bool has_added = false;
  for (int64_t first = 0, end = 0; first < part.count; first = end + band) {
    for (end = first; counts(end);) end += band;
    if (end == first) continue;
    const auto add = [&] { kernel(part.part(first, end - first)); };
    std::exchange(has_added, true) ? unrepeatable(add) : add();
  }
}

void run_operator(ferry_pw_plan &plan, const Operation &operation, const Call &call, int64_t band,
                  bool is_own, const Kernel &own, const Kernel &composed) {
  const Side side = operation.side();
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
  Call call{.operands = operands_of(args, plan.shape(), target.shape()),
            .count = args.count,
            .scale = scale,
            .keep = args.keep};
  args.output_plan = nullptr;
  args.potential_distance = 0;
  const Terms terms = plan.terms(stream, "equal distances");
  admit(call, terms);
  const Task task{Job::apply, kind, band, can_hold(plan, scale) && can_hold(plan, args.keep)};
  const auto body = [&](const Operation &first, const Operation &second, const Call &whole) {
    const OwnOperators from = first.own_operators();
    const OwnOperators to = second.own_operators();
    const auto own = [&](const Call &part) {
      ferry_apply_args given = for_part(args, part);
      given.potential = part.operands[2].data;
      given.diagonal = part.operands[3].data;
      invoke(from.group, &ferry_operator_group::apply, from.plan, to.plan, &given, part.scale,
             part.stream.object);
    };
    const auto composed = [&](const Call &part) {
      compose_apply({first, plan.shape()}, {second, target.shape()}, part, kind, part.keep);
    };
    const bool is_own = from.group != nullptr && from.group == to.group && task.fits_floats;
    without_gaps(plan, whole, 2, first.side(), [&](const Call &packed) {
      run_operator(plan, first, packed, band, is_own, std::cref(own), std::cref(composed));
    });
  };
  start(call, terms, plan.has_queued_work, [&] {
    if (plan.has_queued_work) target.has_queued_work = true;
    plan.routes() != nullptr ? plan.routes()->run(task, call, *target.routes(), body)
                             : keep_only(plan, call, args.keep);
  });
}

void add_density(ferry_pw_plan &plan, ferry_density_args args, double scale,
                 const ferry_stream *stream) {
  const int32_t kind = args.density_kind;
  const int64_t band = fields_in_band(kind);
  Call call{.operands = operands_of(args, plan.shape()), .count = args.count, .scale = scale};
  args.density_distance = 0;
  const Terms terms = plan.terms(stream);
  admit(call, terms);
  // The weights are read here, so they neither travel nor make the call wait.
  check_weights(std::exchange(call.operands[2], {}));
  if (plan.routes() == nullptr) return;
  const std::vector<double> ones(args.weights == nullptr ? args.count / band : 0, 1.0);
  call.weights = args.weights != nullptr ? args.weights : ones.data();
  const Task task{Job::add_density, kind, band,
                  std::all_of(call.weights, call.weights + (args.count / band), [&](double weight) {
                    return can_hold(plan, scale * weight, 0x1p60);
                  })};
  const auto body = [&](const Operation &operation, const Operation &, const Call &whole) {
    const OwnOperators backend = operation.own_operators();
    const auto own = [&](const Call &part) {
      ferry_density_args given = for_part(args, part);
      given.weights = part.weights + (part.first / band);
      given.density = part.output().data;
      invoke(backend.group, &ferry_operator_group::add_density, backend.plan, &given, part.scale,
             part.stream.object);
    };
    const auto composed = [&](const Call &part) {
      compose_density({operation, plan.shape()}, part, kind, part.weights + (part.first / band));
    };
    without_gaps(plan, whole, 1, operation.side(), [&](const Call &packed) {
      const auto weighted = [&](const auto &kernel) {
        return [&](const Call &part) { for_each_weighted(part, band, kernel); };
      };
      run_operator(plan, operation, packed, band, backend.group != nullptr && task.fits_floats,
                   weighted(own), weighted(composed));
    });
  };
  start(call, terms, plan.has_queued_work,
        [&] { plan.routes()->run(task, call, *plan.routes(), body); });
}

void convolve(ferry_pw_plan &plan, const ferry_convolve_args &args, double scale,
              const ferry_stream *stream) {
  Call call{.operands = operands_of(args, plan.shape()),
            .count = args.count,
            .scale = scale,
            .keep = args.keep};
  const Terms terms = plan.terms(stream, "equal distances");
  admit(call, terms);
  // The scale may multiply the kernel first, so it leaves that half of a float's range.
  const Task task{Job::convolve, args.kernel_kind, 1,
                  can_hold(plan, scale, 0x1p60) && can_hold(plan, args.keep)};
  const auto body = [&](const Operation &operation, const Operation &, const Call &whole) {
    const OwnOperators backend = operation.own_operators();
    const auto own = [&](const Call &part) {
      ferry_convolve_args given = for_part(args, part);
      given.kernel = part.operands[2].data;
      given.partner = part.operands[3].data;
      invoke(backend.group, &ferry_operator_group::convolve, backend.plan, &given, part.scale,
             part.stream.object);
    };
    const auto composed = [&](const Call &part) {
      compose_convolve({operation, plan.shape()}, part, part.keep);
    };
    run_operator(plan, operation, whole, 1, backend.group != nullptr && task.fits_floats,
                 std::cref(own), std::cref(composed));
  };
  start(call, terms, plan.has_queued_work, [&] {
    plan.routes() != nullptr ? plan.routes()->run(task, call, *plan.routes(), body)
                             : keep_only(plan, call, args.keep);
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
