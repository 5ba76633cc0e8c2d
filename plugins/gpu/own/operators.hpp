// Plane-wave plans on ferry's own kernel, and the operators that only they have.
#pragma once

#include "ferry/plugin.h"
#include "gpu/own/tuning.hpp"
#include "toolkit/transform.hpp"

namespace ferry::gpu::own {

// The kernel must take each of the grid's lengths.
toolkit::Transform *make_plan(const ferry_pw_desc &desc, Style style);

// Whether a plan of the pw group is one of those.
bool has_operators(void *plan);

extern const ferry_operator_group operator_group;

}  // namespace ferry::gpu::own
