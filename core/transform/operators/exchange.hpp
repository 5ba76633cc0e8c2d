// Exact exchange on two whole sets. They meet block by block, so scratch is bounded however many
// bands there are.
#pragma once

#include "transform/operators/run.hpp"

namespace ferry::core {

// As run_operator. The call's weights are the orbitals', and then the bands'.
void run_exchange(ferry_pw_plan &plan, const Description &description, const Operations &operations,
                  const Call &call);

}  // namespace ferry::core
