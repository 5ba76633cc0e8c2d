// Which columns (h, k) of the spectrum a list of G vectors needs, and where each is kept.
//
// A real grid keeps only k <= ny / 2, and finds the other G through -G. The values of k in use are
// the *rows*. W consecutive rows form a *band*, and a band's W columns at one h form a *block*: one
// element per z plane, with a row in each lane. Only blocks that hold a listed column are kept.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "toolkit/miller.hpp"

namespace ferry::host {

// The largest |h| and |k| of a list.
using Reach = std::array<size_t, 2>;

// Finds the column that a lane of a block holds.
struct BlockNames {
  std::vector<size_t> rows;    // as Columns::rows
  std::vector<size_t> places;  // band * nx + h, of each block
  size_t nx;
  size_t lanes;

  [[nodiscard]] size_t h(size_t block) const { return places[block] % nx; }
  [[nodiscard]] size_t k(size_t block, size_t lane) const {
    return rows[(places[block] / nx * lanes) + lane];
  }
};

class Columns {
 public:
  struct Place {
    size_t block;
    size_t lane;
    size_t l;
    bool conjugate;  // the cell is that of -G
  };

  Columns(const toolkit::MillerList &list, bool real, size_t lanes);

  // The k of each row, by |k|, so that the rows of a band reach about as far along h.
  [[nodiscard]] const std::vector<size_t> &rows() const { return rows_; }
  [[nodiscard]] size_t bands() const { return (rows_.size() + lanes_ - 1) / lanes_; }

  // If any block is left out, the last one stands in for them all: forward it collects what is
  // not needed, and backward it is zero.
  [[nodiscard]] size_t blocks() const { return blocks_; }
  [[nodiscard]] bool has_stand_in() const { return has_stand_in_; }
  [[nodiscard]] size_t block(size_t band, size_t h) const { return block_of_[(band * nx_) + h]; }

  [[nodiscard]] BlockNames names() const;

  [[nodiscard]] const Reach &reach() const { return reach_; }

  [[nodiscard]] Place place(int64_t g) const {
    toolkit::Cell cell = list_[g];
    const bool conjugate = real_ && 2 * cell[1] > list_.n()[1];
    if (conjugate) cell = list_.mirror(cell);
    const Row row = row_of_[cell[1]];
    return {.block = block(row.band, cell[0]),
            .lane = row.lane,
            .l = static_cast<size_t>(cell[2]),
            .conjugate = conjugate};
  }

 private:
  struct Row {
    uint32_t band;
    uint32_t lane;
  };

  toolkit::MillerList list_;
  bool real_;
  size_t lanes_;
  size_t nx_;
  size_t blocks_ = 0;
  bool has_stand_in_ = false;
  Reach reach_{};
  std::vector<size_t> rows_;
  std::vector<Row> row_of_;
  std::vector<size_t> block_of_;
};

}  // namespace ferry::host
