// The arithmetic of ferry/pointwise.h, by the backend or else by the host.
#pragma once

#include <optional>

#include "toolkit/options.hpp"
#include "transform/plans/operation.hpp"

namespace ferry::core {

// The group that does work with these options and these FERRY_TAKES_ demands.
const ferry_pointwise_group *pointwise_group_for(int32_t flags, uint64_t demands);
Side side_of(const ferry_pointwise_group *group);

// Where it would run for a plan or a call with this descriptor.
template <class Desc>
Side pointwise_side(const Desc &desc) {
  return side_of(pointwise_group_for(desc.flags, toolkit::demands_of(desc)));
}

// The call has an input, an output and perhaps a factor, each a list or a grid of one shape. `keep`
// sets the output's role. The backend does it if that works on `side`, and otherwise the host.
void run_pointwise(Call call, int32_t operation, double keep, std::optional<Side> side);

// output = keep * output + scale * factor * input, for a real factor or an empty one.
void multiply(const Call &call, double keep, Side side);

// Runs a transform. A scale that floats cannot hold is applied afterwards, in double precision.
void run_scaled(const Operation &operation, Direction direction, const Call &call);

}  // namespace ferry::core
