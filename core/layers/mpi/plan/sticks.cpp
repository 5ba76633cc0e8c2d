#include "layers/mpi/plan/sticks.hpp"

#include <algorithm>

#include "toolkit/refusal.hpp"

namespace ferry::mpi {

using toolkit::refuse;

void check_list(const ferry_pw_desc &list) {
  // The core checks the grid, the kind and the options. A plan with no G vectors costs nothing.
  ferry_pw_desc empty = list;
  empty.count = 0;
  ferry_pw_plan *plan = nullptr;
  check(ferry_pw_plan_create(&empty, &plan));
  ferry_pw_plan_destroy(plan);

  const int64_t points = list.n[0] * list.n[1] * list.n[2];
  if (list.count < 0 || list.count > points) {
    refuse("count is {}. Give a number from 0 to {}, the points of the grid.", list.count, points);
  }
  if (list.count == 0) return;
  ferry_memtype type = FERRY_MEMORY_HOST;
  check(ferry_memtype_of(&toolkit::require(list.miller, "miller"), &type));
  if (type == FERRY_MEMORY_DEVICE) refuse("miller is device memory. Pass it in host memory.");
}

StickList sticks_of(const ferry_pw_desc &list) {
  const PlaneIndex plane(list.n);
  std::unordered_map<int64_t, int64_t> length_at;
  for (int64_t g = 0; g < list.count; ++g) {
    ++length_at[plane.position(list.miller[3 * g], list.miller[(3 * g) + 1])];
  }
  std::vector<std::pair<int64_t, int64_t>> listed(length_at.begin(), length_at.end());
  std::ranges::sort(listed);

  StickList sticks;
  for (const auto &[position, length] : listed) {
    const auto mirror = sticks.index_of.find(plane.mirror(position));
    size_t index = sticks.claims.size();
    if (list.kind != FERRY_PW_COMPLEX && mirror != sticks.index_of.end()) {
      index = mirror->second;
      sticks.claims[index].with_mirror = 1;
      sticks.lengths[index] += length;
    } else {
      sticks.claims.push_back({position, list.kind == FERRY_PW_REAL_HALF ? 1 : 0});
      sticks.lengths.push_back(length);
    }
    sticks.index_of[position] = index;
  }
  return sticks;
}

}  // namespace ferry::mpi
