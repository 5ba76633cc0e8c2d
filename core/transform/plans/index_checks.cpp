#include "transform/plans/index_checks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "runtime/error.hpp"

namespace ferry::core {
namespace {

using toolkit::Cell;
using toolkit::MillerList;

// A bit for each cell, unless the list is so sparse that a hash set is smaller.
class CellSet {
 public:
  CellSet(int64_t cells, int64_t count) : bits_(cells / 1024 <= count ? cells : 0) {}

  [[nodiscard]] bool contains(int64_t cell) const {
    return bits_.empty() ? sparse_.contains(cell) : bits_[cell];
  }

  // False if the cell was there already.
  bool insert(int64_t cell) {
    if (bits_.empty()) return sparse_.insert(cell).second;
    if (bits_[cell]) return false;
    bits_[cell] = true;
    return true;
  }

 private:
  std::vector<bool> bits_;
  std::unordered_set<int64_t> sparse_;
};

std::string describe(const MillerList &list, int64_t g) {
  return fmt::format("{} {} = ({})", list.rank() == 3 ? "G vector" : "stick", g,
                     fmt::join(std::span(list.as_given(g), list.rank()), ", "));
}

std::string describe_first(const MillerList &list, const Cell &cell) {
  int64_t g = 0;
  while (list[g] != cell) ++g;
  return describe(list, g);
}

std::string describe_grid(const MillerList &list) {
  return fmt::format("{}", fmt::join(std::span(list.n()).first(list.rank()), " x "));
}

void check_map_range(const ferry_map_desc &desc, const char *name, const int64_t *cells) {
  const int64_t least = desc.mirror != nullptr ? -1 : 0;
  for (int64_t g = 0; g < desc.count; ++g) {
    if (cells[g] < least || cells[g] >= desc.cells) {
      refuse("{}[{}] is {}, outside the box. Cells are numbered from 0 to {}.", name, g, cells[g],
             desc.cells - 1);
    }
  }
}

[[noreturn]] void refuse_repeat(const char *name, int64_t g, const char *other_name,
                                const int64_t *other, int64_t cell, const char *remedy) {
  int64_t first = 0;
  while (other[first] != cell) ++first;
  refuse("{}[{}] and {}[{}] both name cell {}. {}", other_name, first, name, g, cell, remedy);
}

CellSet check_distinct(const ferry_map_desc &desc, const char *name, const int64_t *cells) {
  check_map_range(desc, name, cells);
  CellSet seen(desc.cells, desc.count);
  for (int64_t g = 0; g < desc.count; ++g) {
    if (cells[g] >= 0 && !seen.insert(cells[g])) {
      refuse_repeat(name, g, name, cells, cells[g], "Name each cell once.");
    }
  }
  return seen;
}

}  // namespace

void check_miller(const MillerList &list, int32_t kind) {
  const auto &n = list.n();
  CellSet seen(n[0] * n[1] * n[2], list.size());
  for (int64_t g = 0; g < list.size(); ++g) {
    for (int64_t axis = 0; axis < list.rank(); ++axis) {
      const int64_t index = list.as_given(g)[axis];
      if (index <= -n[axis] || index >= n[axis]) {
        refuse("{} is outside the {} grid: index {} must be from {} to {}.", describe(list, g),
               describe_grid(list), index, 1 - n[axis], n[axis] - 1);
      }
    }
    const Cell cell = list[g];
    if (!seen.insert(list.position(cell))) {
      refuse("{} and {} name the same cell of the {} grid. Drop one, or use a larger grid.",
             describe_first(list, cell), describe(list, g), describe_grid(list));
    }
    if (kind != FERRY_PW_REAL_HALF) continue;
    const Cell mirror = list.mirror(cell);
    if (mirror != cell && seen.contains(list.position(mirror))) {
      refuse(
          "{} and {} are G and -G on the {} grid. FERRY_PW_REAL_HALF takes one of each pair: drop "
          "one, or use FERRY_PW_REAL.",
          describe_first(list, mirror), describe(list, g), describe_grid(list));
    }
  }
}

void check_on_sticks(const ferry_stick_desc &desc) {
  const MillerList list(desc);
  const toolkit::StickIndex sticks(desc);
  for (int64_t g = 0; g < list.size(); ++g) {
    if (sticks.find(list[g]) >= 0) continue;
    if (desc.kind != FERRY_PW_COMPLEX && sticks.find(list.mirror(list[g])) >= 0) continue;
    refuse("{} lies on no listed stick. Add its (h, k) to the sticks.", describe(list, g));
  }
}

void check_map_cells(const ferry_map_desc &desc) {
  const CellSet indexed = check_distinct(desc, "index", desc.index);
  if (desc.mirror == nullptr) return;
  check_distinct(desc, "mirror", desc.mirror);
  const bool averages = (desc.flags & FERRY_MAP_AVERAGE) != 0;
  for (int64_t g = 0; g < desc.count; ++g) {
    const int64_t cell = desc.mirror[g];
    if (cell < 0 && desc.index[g] < 0) {
      refuse("index[{0}] and mirror[{0}] are both -1. Give the entry a cell, or drop it.", g);
    }
    if (!averages && cell >= 0 && cell != desc.index[g] && indexed.contains(cell)) {
      refuse_repeat("mirror", g, "index", desc.index, cell,
                    "List one of G and -G, or set FERRY_MAP_AVERAGE.");
    }
  }
}

}  // namespace ferry::core
