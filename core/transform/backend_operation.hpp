// An operation that one group of a table does whole, with its arrays staged to that group's side.
#pragma once

#include "runtime/table.hpp"
#include "transform/operation.hpp"

namespace ferry::core {

// Each takes a checked descriptor. It gives null if the stack lacks the group, if the group's
// plugin has not declared the descriptor's options, or if it declines.
OperationPtr ask(const Stack &stack, const ferry_fft_desc &desc);
OperationPtr ask(const Stack &stack, const ferry_map_desc &desc);
OperationPtr ask(const Stack &stack, const ferry_pw_desc &desc);
OperationPtr ask(const Stack &stack, const ferry_plane_desc &desc);
OperationPtr ask(const Stack &stack, const ferry_stick_desc &desc);
OperationPtr ask(const Stack &stack, const ferry_partial_desc &desc);

}  // namespace ferry::core
