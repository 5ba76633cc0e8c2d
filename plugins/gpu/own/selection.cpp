#include "gpu/own/selection.hpp"

#include <algorithm>
#include <vector>

#include "toolkit/miller.hpp"

namespace ferry::gpu::own {
namespace {

// An index that is being filled in, on the host.
class Draft {
 public:
  Draft(const std::vector<bool> &is_used, int32_t lines, int32_t tables) {
    const auto n = static_cast<int32_t>(is_used.size());
    index.gap_start = n;
    for (int32_t k = 0, run = 0; k < n; ++k) {
      run = is_used[k] ? 0 : run + 1;
      if (run - 1 <= index.slots_saved) continue;
      index.gap_start = k + 1 - run;
      index.slots_saved = run - 1;
    }
    const int32_t size = (n - index.slots_saved) * lines;
    index.slot_step = lines;
    index.inner_step = lines > 1 ? 1 : 0;
    index.conjugates = tables > 1 ? size : 0;
    entries.assign(int64_t{size} * tables, -1);
  }

  int32_t &at(int32_t line, int64_t k, int32_t table = 0) {
    return entries[table + index.position(line, static_cast<int32_t>(k))];
  }

  // Numbers the entries that are set, in the table's order, and returns how many they are.
  int32_t number() {
    int32_t count = 0;
    for (int32_t &entry : entries) entry = entry < 0 ? -1 : count++;
    return count;
  }

  Index index;
  std::vector<int32_t> entries;
};

}  // namespace

Selection::Selection(DeviceTables &tables, const ferry_pw_desc &desc) {
  const toolkit::MillerList list(desc);
  const bool is_real = desc.kind != FERRY_PW_COMPLEX;
  const auto is_mirrored = [&](int32_t g) { return is_real && 2 * list[g][0] > desc.n[0]; };
  const auto each_cell = [&](const auto &visit) {
    for (int32_t g = 0; g < list.size(); ++g)
      visit(g, is_mirrored(g) ? list.mirror(list[g]) : list[g]);
  };
  const auto used_along = [&](size_t axis) {
    std::vector<bool> is_used(desc.n[axis]);
    each_cell([&](int32_t, const toolkit::Cell &cell) { is_used[cell[axis]] = true; });
    return is_used;
  };

  Draft x(used_along(0), 1, 1);
  each_cell([&](int32_t, const toolkit::Cell &cell) { x.at(0, cell[0]) = 0; });
  columns = x.number();

  Draft y(used_along(1), columns, 1);
  each_cell([&](int32_t, const toolkit::Cell &cell) { y.at(x.at(0, cell[0]), cell[1]) = 0; });
  sticks = y.number();

  Draft z(used_along(2), sticks, is_real ? 2 : 1);
  each_cell([&](int32_t g, const toolkit::Cell &cell) {
    const int32_t stick = y.at(x.at(0, cell[0]), cell[1]);
    if (!is_mirrored(g)) z.at(stick, cell[2]) = g;
    if (is_mirrored(g) || (is_real && list.mirror(cell) == cell))
      z.at(stick, cell[2], z.index.conjugates) = g;
  });

  entries = {tables.add(x.entries), tables.add(y.entries), tables.add(z.entries)};
  index = {x.index, y.index, z.index};
  entry_count = {std::ssize(x.entries), std::ssize(y.entries), std::ssize(z.entries)};
}

}  // namespace ferry::gpu::own
