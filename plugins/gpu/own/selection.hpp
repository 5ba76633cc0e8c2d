// Which frequencies a list of G vectors uses, as the index of each stage's sparse side.
#pragma once

#include <array>

#include "ferry/pw.h"
#include "gpu/device_tables.hpp"
#include "gpu/own/program.hpp"

namespace ferry::gpu::own {

struct Selection {
  // On a real grid, a G with h above n / 2 stands as the conjugate of -G.
  Selection(DeviceTables &tables, const ferry_pw_desc &desc);

  int32_t columns = 0;
  int32_t sticks = 0;
  std::array<Index, 3> index;  // from h to its column, from k to its stick, and from l to its G
  std::array<DeviceTables::Table<int32_t>, 3> entries;  // of each index
  std::array<int64_t, 3> entry_count{};
};

}  // namespace ferry::gpu::own
