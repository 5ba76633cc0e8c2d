// Checking the entries of index lists: each is in range, and no cell is named twice.
#pragma once

#include "ferry/map.h"
#include "toolkit/miller.hpp"

namespace ferry::core {

void check_miller(const toolkit::MillerList &list, int32_t kind);
void check_on_sticks(const ferry_stick_desc &desc);
void check_map_cells(const ferry_map_desc &desc);

}  // namespace ferry::core
