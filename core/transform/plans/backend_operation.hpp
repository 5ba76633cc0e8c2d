// An operation that one group of a table does whole, with its arrays staged to that group's side.
#pragma once

#include "transform/plans/operation.hpp"
#include "vtable/table.hpp"

namespace ferry::core {

// Each takes a checked descriptor. It gives null if the table lacks the group, if the group does
// not take the descriptor's options, or if it declines.
OperationPtr ask(const ferry_table &table, const ferry_fft_desc &desc, int route);
OperationPtr ask(const ferry_table &table, const ferry_map_desc &desc, int route);
OperationPtr ask(const ferry_table &table, const ferry_pw_desc &desc, int route);
OperationPtr ask(const ferry_table &table, const ferry_plane_desc &desc, int route);
OperationPtr ask(const ferry_table &table, const ferry_stick_desc &desc, int route);
OperationPtr ask(const ferry_table &table, const ferry_partial_desc &desc, int route = 0);

// The group that makes plans of this kind.
template <class Desc>
const void *group_for(const ferry_table &table) {
  if constexpr (std::is_same_v<Desc, ferry_fft_desc>) return table.fft;
  if constexpr (std::is_same_v<Desc, ferry_map_desc>) return table.map;
  if constexpr (std::is_same_v<Desc, ferry_pw_desc>) return table.pw;
  if constexpr (std::is_same_v<Desc, ferry_partial_desc>) return table.partial;
  return table.halves;
}

// One part of a call, as an entry takes it.
ferry_work work_of(const Call &part);

}  // namespace ferry::core
