// The entry points of ferry/operators.h.
#include "toolkit/operators.hpp"

#include "runtime/range.hpp"
#include "transform/operators/exchange.hpp"
#include "transform/operators/run.hpp"

using namespace ferry::core;
using namespace ferry::toolkit;

namespace {

const Shape &checked_shape(const ferry_pw_plan &plan, const ferry_pw_plan &other,
                           const char *name) {
  if (&other == &plan) return plan.shape();
  check_same_grid(plan.desc, other.desc, name);
  if (other.predates_a_reset())
    refuse("{}'s device has been reset. Destroy that plan, and make it again.", name);
  if (other.device() != plan.device()) {
    refuse("{} has the device {}, but the plan has {}. Make the two agree.", name, other.device(),
           plan.device());
  }
  return other.shape();
}

std::vector<double> weights_of(const Description &description) {
  std::vector<double> weights;
  for (size_t i = 0; i < description.operands.size(); ++i) {
    const auto *const given = reinterpret_cast<double *>(description.operands[i].data);
    for (int64_t band = 0; band < description.meanings[i].weights; ++band)
      weights.push_back(given != nullptr ? given[band] : 1);
  }
  return weights;
}

Task task_of(const Description &description, const Call &call, int64_t weights) {
  Task task{description.name, description.kind, description.band,
            fits_floats(description, call, weights)};
  for (const Step &step : description.steps) {
    if (step.is_transform()) ++(step.kind == Step::backward ? task.list_sums : task.grid_sums);
    if (step.kind == Step::add_squares) task.list_sums *= 2;
    if (step.kind == Step::multiply && call.operands[step.index].is_set &&
        description.meanings[step.index].space == Space::list)
      ++task.list_sums;
  }
  return task;
}

using Runner = decltype(&run_operator);

void run_on_best_route(ferry_pw_plan &plan, const Description &description, Call call,
                       Runner runner) {
  ShortList<Routes *, 2> others;
  for (const auto &other : description.plans) {
    if (other.handle == nullptr) continue;
    if (plan.has_queued_work) other.handle->has_queued_work = true;
    others.push_back(other.handle->routes());
  }
  const std::vector<double> weights = weights_of(description);
  if (!weights.empty()) call.weights = weights.data();
  Task task = task_of(description, call, std::ssize(weights));
  task.has_pairs = runner == run_exchange;
  plan.routes()->run(task, call, others, [&](const Operations &operations, const Call &given) {
    runner(plan, description, operations, given);
  });
}

void run(ferry_pw_plan &plan, const Description &description, double scale,
         const ferry_stream *stream, Runner runner) {
  Call call{.operands = description.operands,
            .count = description.count,
            .scale = scale,
            .keep = description.keep};
  const Terms terms = plan.terms(stream, description.in_place);
  admit(call, terms);
  check_weights(description, call.operands);
  bool adds_nothing = false;
  for (size_t i = 0; i < call.operands.size(); ++i) {
    // The weights are read before the work is queued, so they neither travel nor make it wait.
    if (description.meanings[i].space == Space::weights) call.operands[i] = {};
    adds_nothing |= call.operands[i].is_empty() && !description.meanings[i].is_optional;
  }
  start(call, terms, plan.has_queued_work, [&](const Call &given) {
    if (!adds_nothing) run_on_best_route(plan, description, given, runner);
    for (const Operand &operand : given.operands) {
      if (adds_nothing && operand.is_output()) keep_only(plan, given, operand);
    }
  });
}

template <class Args>
ferry_status enter(const char *name, ferry_pw_plan *plan, const Args *given, double scale,
                   const ferry_stream *stream, Runner runner = run_operator) {
  return guarded(name, [&] {
    const Range range(name);
    // NOLINTNEXTLINE(misc-const-correctness): `run` changes it
    ferry_pw_plan &own = require(plan, "the plan");
    const Args args = read_arguments(given);
    const auto shape_of = [&](const ferry_pw_plan *other, const char *label) -> const Shape & {
      return checked_shape(own, *other, label);
    };
    run(own, describe(args, own.shape(), shape_of), scale, stream, runner);
  });
}

}  // namespace

ferry_status ferry_pw_apply(ferry_pw_plan *plan, const ferry_apply_args *args, double scale,
                            ferry_stream *stream) {
  return enter(__func__, plan, args, scale, stream);
}

ferry_status ferry_pw_add_density(ferry_pw_plan *plan, const ferry_density_args *args, double scale,
                                  ferry_stream *stream) {
  return enter(__func__, plan, args, scale, stream);
}

ferry_status ferry_pw_convolve(ferry_pw_plan *plan, const ferry_convolve_args *args, double scale,
                               ferry_stream *stream) {
  return enter(__func__, plan, args, scale, stream);
}

ferry_status ferry_pw_exchange(ferry_pw_plan *plan, const ferry_exchange_args *args, double scale,
                               ferry_stream *stream) {
  return enter(__func__, plan, args, scale, stream, run_exchange);
}
