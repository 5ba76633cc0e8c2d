// A rank's part of the grid: some whole rows of some planes.
#pragma once

#include <algorithm>
#include <span>

#include "toolkit/operand.hpp"

namespace ferry::mpi {

using toolkit::Layout;
using toolkit::Operand;

struct Box {
  int64_t first_plane = 0;
  int64_t planes = 0;
  int64_t first_row = 0;
  int64_t rows = 0;

  [[nodiscard]] int64_t all_rows() const { return planes * rows; }

  // What this and the other both hold.
  [[nodiscard]] Box within(const Box &other) const {
    const int64_t z = std::max(first_plane, other.first_plane);
    const int64_t y = std::max(first_row, other.first_row);
    const int64_t depth = std::min(first_plane + planes, other.first_plane + other.planes) - z;
    const int64_t height = std::min(first_row + rows, other.first_row + other.rows) - y;
    return depth > 0 && height > 0 ? Box{z, depth, y, height} : Box{};
  }

  bool operator==(const Box &) const = default;
};

// How the ranks share a grid, or a list. Each entry of a list counts as a plane of one row, and a
// whole list is rank 0's entries, then rank 1's, and so on.
struct Tiling {
  // Consecutive fields on a box, with no padding.
  [[nodiscard]] Layout layout(const Box &box, toolkit::ElementType type, int64_t fields) const {
    const Layout one = is_list
                           ? Layout::packed(type, width * box.planes)
                           : Layout::grid(type, {width, box.rows, box.planes}, {width, box.rows});
    return one.repeated(fields, width * box.all_rows());
  }

  // What lies in `piece` of an array on `box`.
  [[nodiscard]] Operand cut(Operand array, const Box &box, const Box &piece) const {
    auto &axes = array.layout.axes;
    array.data += (((piece.first_plane - box.first_plane) * (is_list ? width : axes[2].stride)) +
                   ((piece.first_row - box.first_row) * axes[1].stride)) *
                  array.layout.type.bytes();
    axes[1].extent = piece.rows;
    axes[is_list ? 0 : 2].extent = piece.planes * (is_list ? width : 1);
    return array;
  }

  std::span<const Box> boxes;  // of each rank
  Box whole;
  int64_t width;  // values in a row
  bool is_list;
};

}  // namespace ferry::mpi
