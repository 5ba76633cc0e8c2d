// Index arithmetic on lists of G vectors and sticks, for the core and for backends.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "ferry/pw_halves.h"

namespace ferry::toolkit {

// (h, k, l), each wrapped into 0 <= h < n.
using Cell = std::array<int64_t, 3>;

// A view of a descriptor's indices. A list of sticks is a list on a grid with one plane.
class MillerList {
 public:
  explicit MillerList(const ferry_pw_desc &desc)
      : MillerList({desc.n[0], desc.n[1], desc.n[2]}, desc.miller, desc.count, 3) {}
  explicit MillerList(const ferry_plane_desc &desc)
      : MillerList({desc.n[0], desc.n[1], 1}, desc.sticks, desc.stick_count, 2) {}
  explicit MillerList(const ferry_stick_desc &desc)
      : MillerList({desc.n[0], desc.n[1], desc.n[2]}, desc.miller, desc.count, 3) {}
  static MillerList sticks_of(const ferry_stick_desc &desc) {
    return {{desc.n[0], desc.n[1], 1}, desc.sticks, desc.stick_count, 2};
  }

  [[nodiscard]] const std::array<int64_t, 3> &n() const { return n_; }
  [[nodiscard]] int64_t size() const { return count_; }
  [[nodiscard]] int64_t rank() const { return rank_; }
  [[nodiscard]] const int32_t *as_given(int64_t g) const { return indices_ + (g * rank_); }

  Cell operator[](int64_t g) const {
    const int32_t *given = as_given(g);
    return {wrap(given[0], 0), wrap(given[1], 1), rank_ == 3 ? wrap(given[2], 2) : 0};
  }

  [[nodiscard]] Cell mirror(const Cell &cell) const {
    return {wrap(-cell[0], 0), wrap(-cell[1], 1), wrap(-cell[2], 2)};
  }

  // The cell's position in the whole grid.
  [[nodiscard]] int64_t position(const Cell &cell) const {
    return cell[0] + (n_[0] * (cell[1] + (n_[1] * cell[2])));
  }

 private:
  MillerList(const std::array<int64_t, 3> &n, const int32_t *indices, int64_t count, int64_t rank)
      : n_(n), indices_(indices), count_(count), rank_(rank) {}

  [[nodiscard]] int64_t wrap(int64_t index, size_t axis) const {
    return index + (index < 0 ? n_[axis] : 0);
  }

  std::array<int64_t, 3> n_;
  const int32_t *indices_;
  int64_t count_;
  int64_t rank_;
};

// Finds the listed stick that a cell lies on.
class StickIndex {
 public:
  explicit StickIndex(const ferry_stick_desc &desc) : sticks_(MillerList::sticks_of(desc)) {
    positions_.reserve(sticks_.size());
    for (int64_t s = 0; s < sticks_.size(); ++s) positions_[sticks_.position(sticks_[s])] = s;
  }

  // -1 if there is none.
  [[nodiscard]] int64_t find(const Cell &cell) const {
    const auto found = positions_.find(sticks_.position({cell[0], cell[1], 0}));
    return found == positions_.end() ? -1 : found->second;
  }

 private:
  MillerList sticks_;
  std::unordered_map<int64_t, int64_t> positions_;
};

}  // namespace ferry::toolkit
