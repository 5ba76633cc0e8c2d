// Running any operator from its description: by a backend's fused entry, or else composed.
#pragma once

#include "transform/operators/composed.hpp"
#include "transform/plans/plan.hpp"

namespace ferry::core {

// Whether a backend's fused entry, which holds each factor in the plan's precision, can take them.
bool fits_floats(const Description &description, const Call &call, int64_t weights);

// Does an admitted call that is not empty, on one route.
void run_operator(ferry_pw_plan &plan, const Description &description, const Operations &operations,
                  const Call &call);

// With nothing to add, an operator leaves what it keeps.
void keep_only(const ferry_pw_plan &plan, const Call &call, const Operand &output);

}  // namespace ferry::core
