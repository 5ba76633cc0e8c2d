// The index map between a list of G vectors and the packed spectrum of their grid.
#pragma once

#include <vector>

#include "ferry/fft.h"
#include "ferry/map.h"
#include "toolkit/miller.hpp"

namespace ferry::toolkit {

struct BoxMap {
  int64_t cells = 0;
  std::vector<int64_t> index;
  std::vector<int64_t> mirror;
  int64_t flags = 0;

  // `options` are those of the plan that the map is part of.
  [[nodiscard]] ferry_map_desc descriptor(int32_t options = 0) const {
    return {.struct_size = sizeof(ferry_map_desc),
            .cells = cells,
            .count = std::ssize(index),
            .index = index.data(),
            .mirror = mirror.empty() ? nullptr : mirror.data(),
            .flags = flags | options};
  }
};

// A real grid's box is half the spectrum, so one of G and -G may be missing from it.
inline BoxMap box_map(const MillerList &list, int32_t kind) {
  const bool real = kind != FERRY_PW_COMPLEX;
  const auto &n = list.n();
  const int64_t row = real ? (n[0] / 2) + 1 : n[0];
  const auto in_box = [&](const Cell &cell) {
    return cell[0] < row ? cell[0] + (row * (cell[1] + (n[1] * cell[2]))) : -1;
  };
  BoxMap map;
  map.cells = row * n[1] * n[2];
  map.flags = kind == FERRY_PW_REAL ? FERRY_MAP_AVERAGE : 0;
  for (int64_t g = 0; g < list.size(); ++g) {
    map.index.push_back(in_box(list[g]));
    if (real) map.mirror.push_back(in_box(list.mirror(list[g])));
  }
  return map;
}

// The box of a stick plan is [stick][l]. Its scatter must be scaled by stick_scatter_factor.
inline BoxMap stick_map(const ferry_stick_desc &desc) {
  const MillerList list(desc);
  const StickIndex sticks(desc);
  const auto in_box = [&](const Cell &cell) {
    const int64_t stick = sticks.find(cell);
    return stick >= 0 ? (stick * desc.n[2]) + cell[2] : -1;
  };
  BoxMap map;
  map.cells = desc.stick_count * desc.n[2];
  map.flags = desc.kind == FERRY_PW_REAL ? FERRY_MAP_AVERAGE : 0;
  for (int64_t g = 0; g < list.size(); ++g) {
    const int64_t cell = in_box(list[g]);
    map.index.push_back(cell);
    if (desc.kind == FERRY_PW_COMPLEX) continue;
    const bool mirrored = desc.kind == FERRY_PW_REAL_HALF || cell < 0;
    map.mirror.push_back(mirrored ? in_box(list.mirror(list[g])) : -1);
  }
  return map;
}

// G and -G may share a stick's cell, where they add: twice their average.
inline double stick_scatter_factor(int32_t kind) {
  return kind == FERRY_PW_REAL ? 2 : 1;
}

}  // namespace ferry::toolkit
