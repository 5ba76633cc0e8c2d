// The pairs of an exchange, as a matrix with a row for each band and a column for each orbital
// whose weight is not 0. It is cut into *tiles* of about equal cost, each of which is one serial
// call.
//
// With itself, the bands that have a weight come first. Their square is symmetric, so it is cut
// into blocks, and only those on and above the diagonal are computed. One above it makes two tiles.
#pragma once

#include "layers/mpi/calls/request.hpp"

namespace ferry::mpi {

struct Tile {
  struct Span {
    int64_t first = 0;
    int64_t count = 0;
  };

  Span rows{};
  Span columns{};  // none for a tile with itself
  toolkit::ExchangeForm form = toolkit::two_sets;
};

class Tiles {
 public:
  explicit Tiles(const Request &request);

  // The greatest tile's rows and columns. With itself, the columns are half of the rows.
  struct Size {
    int64_t rows;
    int64_t columns;
  };
  // The sizes that cut the matrix evenly.
  [[nodiscard]] std::vector<Size> sizes() const;
  void cut(const Size &size);

  [[nodiscard]] int64_t count() const { return (blocks_ * blocks_) + (down_ * across_); }
  [[nodiscard]] Tile operator[](int64_t index) const;

  [[nodiscard]] int64_t columns() const { return columns_; }
  // The caller's band or orbital for each row or column, and the latter's weight.
  [[nodiscard]] int64_t band_of(int64_t row) const { return square_ > 0 ? order_[row] : row; }
  [[nodiscard]] int64_t orbital_of(int64_t column) const { return order_[column]; }
  [[nodiscard]] const double *weights(int64_t column) const { return &weights_[column]; }

 private:
  std::vector<int64_t> order_;
  std::vector<double> weights_;
  int64_t rows_;
  int64_t columns_;
  int64_t square_;      // its rows, or 0 for two sets
  int64_t blocks_ = 0;  // along its side
  int64_t down_ = 0;    // tiles in the other rows
  int64_t across_ = 0;
};

}  // namespace ferry::mpi
