// A rank's part of the grid: some whole rows of some planes.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ferry::mpi {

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

}  // namespace ferry::mpi
