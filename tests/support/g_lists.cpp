#include "support/g_lists.hpp"

#include <algorithm>
#include <random>

namespace ferry::test {
namespace {

GList all_cells(const Dims &n) {
  GList list;
  const auto first = [&](size_t axis) { return static_cast<int32_t>(-(n[axis] / 2)); };
  for (int32_t h = first(0); h < first(0) + n[0]; ++h) {
    for (int32_t k = first(1); k < first(1) + n[1]; ++k) {
      for (int32_t l = first(2); l < first(2) + n[2]; ++l) list.push_back({h, k, l});
    }
  }
  return list;
}

GList by_length(GList list) {
  std::ranges::stable_sort(list, {}, [](const Miller &g) {
    return (int64_t{g[0]} * g[0]) + (int64_t{g[1]} * g[1]) + (int64_t{g[2]} * g[2]);
  });
  return list;
}

}  // namespace

int64_t cell_of(const Miller &g, const Dims &n, int sign) {
  const auto wrapped = [&](size_t axis) { return ((int64_t{sign} * g[axis]) + n[axis]) % n[axis]; };
  return wrapped(0) + (n[0] * (wrapped(1) + (n[1] * wrapped(2))));
}

GList whole_box(const Dims &n) {
  return by_length(all_cells(n));
}

GList low_frequencies(const Dims &n, int64_t excess) {
  GList list = whole_box(n);
  std::erase_if(list, [&](const Miller &g) {
    const std::array sides{g[0], -g[0], g[1], -g[1]};
    for (int64_t side = 0; side < 4; ++side) {
      if (sides[side] > (n[side / 2] / 4) + (excess == side + 1 ? 1 : 0)) return true;
    }
    return false;
  });
  return list;
}

GList sphere(const Dims &n, double share, double offset) {
  GList list = all_cells(n);
  std::erase_if(list, [&](const Miller &g) {
    double distance = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const double x = g[axis] / ((share * static_cast<double>(n[axis])) + offset);
      distance += x * x;
    }
    return distance > 1 + 1e-12;
  });
  return by_length(list);
}

GList first_of_each_pair(const GList &list, const Dims &n) {
  std::vector<bool> taken(n[0] * n[1] * n[2]);
  GList half;
  for (const Miller &g : list) {
    if (taken[cell_of(g, n, -1)]) continue;
    taken[cell_of(g, n)] = true;
    half.push_back(g);
  }
  return half;
}

GList positive_half(const GList &list) {
  GList half = list;
  std::erase_if(half, [](const Miller &g) { return g < Miller{0, 0, 0}; });
  return half;
}

GList random_cells(const Dims &n, double share, uint64_t seed) {
  std::mt19937_64 random(seed);
  GList list = all_cells(n);
  std::ranges::shuffle(list, random);
  const auto kept = static_cast<size_t>(share * static_cast<double>(list.size()));
  list.resize(std::max<size_t>(kept, 1));
  for (Miller &g : list) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto length = static_cast<int32_t>(n[axis]);
      if (g[axis] != 0 && random() % 2 == 0) g[axis] += g[axis] < 0 ? length : -length;
    }
  }
  return list;
}

}  // namespace ferry::test
