// An operator's steps, done by serial plans' transforms and by pointwise arithmetic.
#pragma once

#include "toolkit/description.hpp"
#include "transform/plans/plan_routes.hpp"

namespace ferry::core {

using toolkit::Description;

// A kernel: it does one part of the call. `weights` are those of the part's bands.
void compose(const Description &description, const Operations &operations, const Call &part,
             const double *weights);

}  // namespace ferry::core
