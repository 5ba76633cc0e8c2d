// The entry points of ferry/operators.h.
#include "toolkit/operators.hpp"

#include "runtime/range.hpp"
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

// The weights are read here, so they neither travel nor make the call wait.
void take_weights(const Description &description, Call &call, std::vector<double> &weights) {
  check_weights(description, call.operands);
  for (size_t i = 0; i < call.operands.size(); ++i) {
    if (description.meanings[i].space != Space::weights) continue;
    const auto *const given = reinterpret_cast<double *>(std::exchange(call.operands[i], {}).data);
    for (int64_t band = 0; band < call.count / description.band; ++band)
      weights.push_back(given != nullptr ? given[band] : 1);
    call.weights = weights.data();
  }
}

Task task_of(const Description &description, const Call &call, int64_t weights) {
  Task task{description.name, description.kind, description.band,
            fits_floats(description, call, weights)};
  for (const Step &step : description.steps) {
    if (step.is_transform()) ++(step.kind == Step::backward ? task.list_sums : task.grid_sums);
    if (step.kind == Step::add_squares) task.list_sums *= 2;
  }
  return task;
}

void run(ferry_pw_plan &plan, const Description &description, double scale,
         const ferry_stream *stream) {
  Call call{.operands = description.operands,
            .count = description.count,
            .scale = scale,
            .keep = description.keep};
  const Terms terms = plan.terms(stream, description.in_place);
  admit(call, terms);
  std::vector<double> weights;
  take_weights(description, call, weights);
  start(call, terms, plan.has_queued_work, [&] {
    ShortList<Routes *, 2> others;
    for (const auto &other : description.plans) {
      if (other.handle == nullptr) continue;
      if (plan.has_queued_work) other.handle->has_queued_work = true;
      others.push_back(other.handle->routes());
    }
    if (plan.routes() == nullptr || std::ranges::count(others, nullptr) > 0) {
      keep_only(plan, call);
      return;
    }
    plan.routes()->run(task_of(description, call, std::ssize(weights)), call, others,
                       [&](const Operations &operations, const Call &given) {
                         run_operator(plan, description, operations, given);
                       });
  });
}

template <class Args>
ferry_status enter(const char *name, ferry_pw_plan *plan, const Args *given, double scale,
                   const ferry_stream *stream) {
  return guarded(name, [&] {
    const Range range(name);
    // NOLINTNEXTLINE(misc-const-correctness): `run` changes it
    ferry_pw_plan &own = require(plan, "the plan");
    const Args args = read_arguments(given);
    const auto shape_of = [&](const ferry_pw_plan *other, const char *label) -> const Shape & {
      return checked_shape(own, *other, label);
    };
    run(own, describe(args, own.shape(), shape_of), scale, stream);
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
