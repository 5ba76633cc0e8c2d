// Whether a kernel is the same at G and at -G.
#pragma once

#include "transform/plans/plan.hpp"

namespace ferry::core {

// It takes a complex plan, one of its routes on the host, and real values that the host can reach.
// The answer is no if the list lacks some -G.
bool is_even(ferry_pw_plan &plan, const Operation &on_host, const Operand &kernel,
             const ferry_stream &stream);

}  // namespace ferry::core
