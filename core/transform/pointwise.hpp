// The arithmetic of ferry/pointwise.h, by the backend or else by the host.
#pragma once

#include "transform/call.hpp"

namespace ferry::core {

// Where it would run for a plan with these options.
Side pointwise_side(int32_t flags);

// The call has an input, an output and perhaps a factor, each a list or a grid of one shape. `keep`
// sets the output's role. It runs on `side` if it can, and otherwise on the host.
void run_pointwise(Call call, int32_t operation, double keep, Side side);

}  // namespace ferry::core
