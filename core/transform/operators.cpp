// The entry points of ferry/operators.h. Each lists its operands, and names two kernels: the
// backend's own operator, and the composition that serves where there is none.
#include <fmt/ranges.h>

#include <vector>

#include "runtime/log.hpp"
#include "runtime/range.hpp"
#include "toolkit/abi.hpp"
#include "toolkit/batch.hpp"
#include "transform/composed_operators.hpp"
#include "transform/execute.hpp"
#include "transform/plan.hpp"
#include "transform/pointwise.hpp"

using namespace ferry::core;

namespace {

template <class Args>
Args read_arguments(const Args *given) {
  const Args args = ferry::toolkit::read_descriptor(given, "args");
  if (args.flags != 0) {
    refuse("flags is {}. Set it to 0, since an operator takes its options from the plan.",
           args.flags);
  }
  ferry::toolkit::check_batch(args.count);
  return args;
}

// Returns the number of fields in a band.
int64_t check_grid_factor(const ferry_pw_plan &plan, const char *name, int32_t kind,
                          int64_t count) {
  if (kind != FERRY_FACTOR_REAL && plan.desc.kind != FERRY_PW_COMPLEX) {
    refuse(
        "{} is {}, but the plan's grid is real. Use FERRY_FACTOR_REAL, or a FERRY_PW_COMPLEX plan.",
        name, kind);
  }
  if (kind != FERRY_FACTOR_SPINOR) return 1;
  if (count % 2 != 0) refuse("count is {}. Give an even one, as a spinor is two fields.", count);
  return 2;
}

void check_output_plan(const ferry_pw_plan &plan, const ferry_pw_plan &other) {
  const auto same = [&](const char *what, const auto &describe) {
    if (describe(plan) == describe(other)) return;
    refuse("output_plan has {} {}, but the plan has {}. Make the two agree.", what, describe(other),
           describe(plan));
  };
  same("the grid", [](auto &p) { return fmt::format("{}", fmt::join(p.desc.n, " x ")); });
  same("padded_n", [](auto &p) { return fmt::format("{}", fmt::join(p.desc.padded_n, " x ")); });
  same("the precision", [](auto &p) {
    return std::string_view(p.shape().space.type.is_single ? "single" : "double");
  });
  same("a grid of type", [](auto &p) {
    return std::string_view(p.shape().space.type.is_complex ? "complex" : "real");
  });
  same("the device", [](auto &p) { return p.device(); });
}

Layout grid_factor(const ferry_pw_plan &plan, int32_t kind) {
  Layout grid = plan.shape().space;
  grid.type = grid.type.as(kind == FERRY_FACTOR_COMPLEX);
  return grid.repeated(kind == FERRY_FACTOR_SPINOR ? 4 : 1, plan.shape().space_distance);
}

Layout list_factor(const ferry_pw_plan &plan, int32_t kind) {
  Layout list = plan.shape().frequency;
  list.type = list.type.as(kind == FERRY_FACTOR_COMPLEX);
  return list;
}

Operand optional(const char *name, const void *data, const Layout &layout) {
  return data != nullptr ? Operand::shared(name, data, layout, Role::read) : Operand{};
}

// The input and the output of apply and convolve.
template <class Args>
Call fields_of(const Args &args, const Layout &from, const Layout &to, double scale) {
  return {
      .operands = {Operand::per_field("input", args.input,
                                      from.repeated(args.count, args.input_distance), Role::read),
                   Operand::per_field("output", args.output,
                                      to.repeated(args.count, args.output_distance),
                                      args.keep == 0 ? Role::written : Role::updated)},
      .count = args.count,
      .scale = scale};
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
    multiply(call.step(call.output(), call.output(), keep), 0, pointwise_side(plan.desc.flags));
  }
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
    const bool multiplies_there = side == Side::host || pointwise_side(plan.desc.flags) == side;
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
  if (kind < FERRY_FACTOR_REAL || kind > FERRY_FACTOR_SPINOR) {
    refuse("potential_kind is {}. Use FERRY_FACTOR_REAL, _COMPLEX or _SPINOR.", kind);
  }
  const int64_t band = check_grid_factor(plan, "potential_kind", kind, args.count);
  ferry_pw_plan &target = args.output_plan != nullptr ? *args.output_plan : plan;
  if (&target != &plan) {
    check_output_plan(plan, target);
    if (args.diagonal != nullptr) refuse("diagonal is given with an output_plan. Leave one out.");
  }
  args.output_plan = nullptr;
  Call call = fields_of(args, plan.shape().frequency, target.shape().frequency, scale);
  call.operands[2] =
      Operand::shared("potential", args.potential, grid_factor(plan, kind), Role::read);
  call.operands[3] = optional("diagonal", args.diagonal, list_factor(plan, FERRY_FACTOR_REAL));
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
    run_operator(plan, call, band, from.group != nullptr && from.group == to.group, own,
                 [&](const Call &part) {
                   compose_apply(transforms_of(plan), transforms_of(target), part, kind, args.keep);
                 });
  });
}

void add_density(ferry_pw_plan &plan, const ferry_density_args &args, double scale,
                 const ferry_stream *stream) {
  const int32_t kind = args.density_kind;
  if (kind != FERRY_FACTOR_REAL && kind != FERRY_FACTOR_SPINOR) {
    refuse("density_kind is {}. Use FERRY_FACTOR_REAL or FERRY_FACTOR_SPINOR.", kind);
  }
  const int64_t band = check_grid_factor(plan, "density_kind", kind, args.count);
  const Layout lists = plan.shape().frequency.repeated(args.count, args.input_distance);
  const Layout reals = Layout::packed({.is_single = false, .is_complex = false}, args.count / band);
  Call call{
      .operands = {Operand::per_field("input", args.input, lists, Role::read),
                   Operand::shared("density", args.density, grid_factor(plan, kind), Role::updated),
                   optional("weights", args.weights, reals)},
      .count = args.count,
      .scale = scale};
  const Terms terms{plan.device(), "the plan", stream};
  admit(call, terms);
  // The weights are read here, so they neither travel nor make the call wait.
  if (!std::exchange(call.operands[2], {}).location.host_reaches()) {
    refuse("weights is {}, which is device memory. Pass it in host memory.",
           fmt::ptr(args.weights));
  }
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
    run_operator(plan, call, band, backend.group != nullptr, own, [&](const Call &part) {
      compose_density(transforms_of(plan), part, kind, weights_of(part));
    });
  });
}

void convolve(ferry_pw_plan &plan, const ferry_convolve_args &args, double scale,
              const ferry_stream *stream) {
  const int32_t kind = args.kernel_kind;
  if (kind != FERRY_FACTOR_REAL && kind != FERRY_FACTOR_COMPLEX) {
    refuse("kernel_kind is {}. Use FERRY_FACTOR_REAL or FERRY_FACTOR_COMPLEX.", kind);
  }
  const Layout &grid = plan.shape().space;
  Call call = fields_of(args, grid, grid, scale);
  call.operands[2] = Operand::shared("kernel", args.kernel, list_factor(plan, kind), Role::read);
  call.operands[3] = optional("partner", args.partner, grid);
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
    run_operator(plan, call, 1, backend.group != nullptr, own,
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
