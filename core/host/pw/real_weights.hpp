// What makes PlaneStage's doubled results into those of each kind of plan.
#pragma once

#include <vector>

#include "host/pw/selection.hpp"
#include "toolkit/direction.hpp"
#include "toolkit/miller.hpp"

namespace ferry::host {

// Backward, twice the real part is just what REAL_HALF's implied conjugates add up to.
inline double kind_factor(int32_t kind, toolkit::Direction direction) {
  const bool as_it_is = kind == FERRY_PW_COMPLEX ||
                        (kind == FERRY_PW_REAL_HALF && direction == toolkit::Direction::backward);
  return as_it_is ? 1.0 : 0.5;
}

// But a cell that is its own mirror implies no conjugate, so it is halved.
inline Selection select_from_planes(const toolkit::MillerList &list, int32_t kind,
                                    const Selection::Tiling &tiling,
                                    const std::function<Selection::Place(int64_t)> &place_of) {
  std::vector<Selection::Reflection> reflections;
  for (int64_t g = 0; kind == FERRY_PW_REAL_HALF && g < list.size(); ++g) {
    if (list[g] != list.mirror(list[g])) continue;
    const Selection::Place place = place_of(g);
    reflections.push_back(
        {.tile = place.tile, .from = place.cell, .to = place.cell, .weight = 0.5});
  }
  return {list.size(), tiling, kind == FERRY_PW_REAL, place_of, std::move(reflections)};
}

}  // namespace ferry::host
