#include "transform/operators/run.hpp"

#include "memory/staging.hpp"
#include "runtime/log.hpp"
#include "toolkit/pointwise.hpp"
#include "transform/plans/pointwise.hpp"

namespace ferry::core {
namespace {

// Backends take a spinor's four grids with no gap. If an operand has one, the body gets a copy.
void without_gaps(const ferry_pw_plan &plan, const Call &whole, Side side, const auto &body) {
  const int64_t distance = plan.shape().space_distance;
  const Operand *const spaced = std::ranges::find_if(whole.operands, [&](const Operand &operand) {
    return operand.is_shared && operand.fields() > 1 && operand.layout.distance() != distance;
  });
  if (spaced == whole.operands.end()) {
    body(whole);
    return;
  }
  const Operand &given = *spaced;
  const auto index = static_cast<size_t>(spaced - whole.operands.begin());
  Call call = whole;
  const Temporary packed(given.layout.repeated(4, distance),
                         given.is_reached_from(side) ? side : Side::host, call.stream);
  call.operands[index] = packed.as(given.role);
  call.operands[index].is_shared = true;
  const auto copy_grids = [&](const Operand &from, const Operand &to) {
    for (int64_t g = 0; g < 4; ++g)
      multiply(call.for_host().step(from.grid(g), to.grid(g)), 0,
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
    const auto add = [&] {
      kernel(part.part(first, end - first), part.weights + ((part.first + first) / band));
    };
    std::exchange(has_added, true) ? unrepeatable(add) : add();
  }
}

}  // namespace

bool fits_floats(const Description &description, const Call &call, int64_t weights) {
  if (!call.input().layout.type.is_single) return true;
  const auto is_beyond = [&](double weight) {
    return toolkit::is_beyond_floats(call.scale * weight, description.largest_scale);
  };
  if (call.weights == nullptr) return !toolkit::is_beyond_floats(call.keep) && !is_beyond(1);
  return !toolkit::is_beyond_floats(call.keep) &&
         std::none_of(call.weights, call.weights + weights, is_beyond);
}

void run_operator(ferry_pw_plan &plan, const Description &description, const Operations &operations,
                  const Call &call) {
  const Side side = operations[0]->side();
  const OwnOperators from = operations[0]->own_operators();
  const OwnOperators to = operations[description.meanings[1].plan]->own_operators();
  const bool is_fused =
      from.group != nullptr && from.group == to.group && description.is_fused_by(*from.group) &&
      fits_floats(description, call, (call.first + call.count) / description.band);
  Needs needs{.side = side, .band = description.band};
  if (!is_fused || side != Side::host) needs.scratch_bytes = plan.shape().space.span_bytes();
  if (!is_fused) {
    if (side != Side::host && pointwise_side(plan.desc) != side) needs.side.reset();
    if (!plan.has_logged_composing.test_and_set()) {
      log(FERRY_LOG_INFO, "composing a plan's operators from its transforms{}",
          needs.side ? "" : ", and staging their arithmetic through the host");
    }
  }
  const auto kernel = [&](const Call &part, const double *weights) {
    is_fused ? check(description.run_fused(description, *from.group, from.plan, to.plan,
                                           {part.operands, part.count, part.keep, weights},
                                           part.scale, part.stream.object))
             : compose(description, operations, part, weights);
  };
  without_gaps(plan, call, side, [&](const Call &packed) {
    execute(packed, needs, [&](const Call &part) {
      part.weights != nullptr ? for_each_weighted(part, description.band, kernel)
                              : kernel(part, nullptr);
    });
  });
}

void keep_only(const ferry_pw_plan &plan, const Call &call, const Operand &output) {
  if (call.keep == 0) {
    clear(output, call.stream);
  } else if (call.keep != 1) {
    const Operand fields = output.fields_of_set(0, output.fields());
    multiply(call.for_host().step(fields, fields, call.keep), 0, pointwise_side(plan.desc));
  }
}

}  // namespace ferry::core
