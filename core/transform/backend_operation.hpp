// An operation that one group of a table does whole, with its arrays staged to that group's side.
#pragma once

#include "transform/operation.hpp"
#include "vtable/table.hpp"

namespace ferry::core {

// Each takes a checked descriptor. It gives null if the table lacks the group, if the group does
// not take the descriptor's options, or if it declines.
OperationPtr ask(const ferry_table &table, const ferry_fft_desc &desc);
OperationPtr ask(const ferry_table &table, const ferry_map_desc &desc);
OperationPtr ask(const ferry_table &table, const ferry_pw_desc &desc);
OperationPtr ask(const ferry_table &table, const ferry_plane_desc &desc);
OperationPtr ask(const ferry_table &table, const ferry_stick_desc &desc);
OperationPtr ask(const ferry_table &table, const ferry_partial_desc &desc);

}  // namespace ferry::core
