#include "layers/mpi/bands/tiles.hpp"

#include <numeric>

namespace ferry::mpi {
namespace {

int64_t parts_of(int64_t length, int64_t most) {
  return (length + most - 1) / most;
}

// Of `parts` about equal ones.
Tile::Span part(const Tile::Span &whole, int64_t index, int64_t parts) {
  const int64_t first = whole.count * index / parts;
  return {whole.first + first, (whole.count * (index + 1) / parts) - first};
}

// The longest part for each number of parts, with no repeats.
std::vector<int64_t> even_lengths(int64_t length) {
  std::vector<int64_t> lengths{length};
  while (lengths.back() > 1)
    lengths.push_back(parts_of(length, parts_of(length, lengths.back() - 1)));
  return lengths;
}

}  // namespace

Tiles::Tiles(const Request &request)
    : order_(request.operands[request.orbitals()].fields() / request.band),
      rows_(request.count / request.band) {
  const auto weight = [given = request.weights()](int64_t j) {
    return given != nullptr ? given[j] : 1;
  };
  std::iota(order_.begin(), order_.end(), 0);
  columns_ =
      std::ranges::stable_partition(order_, [&](int64_t j) { return weight(j) != 0; }).begin() -
      order_.begin();
  for (const int64_t j : order_) weights_.push_back(weight(j));
  square_ = request.kind == toolkit::with_itself ? columns_ : 0;
}

std::vector<Tiles::Size> Tiles::sizes() const {
  std::vector<Size> sizes;
  for (const int64_t rows : even_lengths(square_ > 0 ? square_ : rows_)) {
    for (const int64_t columns :
         square_ > 0 ? std::vector{parts_of(rows, 2)} : even_lengths(columns_))
      sizes.push_back({rows, columns});
  }
  return sizes;
}

void Tiles::cut(const Size &size) {
  blocks_ = parts_of(square_, size.rows);
  down_ = parts_of(rows_ - square_, size.rows);
  across_ = parts_of(columns_, size.columns);
}

Tile Tiles::operator[](int64_t index) const {
  if (const int64_t at = index - (blocks_ * blocks_); at >= 0) {
    return {part({square_, rows_ - square_}, at / across_, down_),
            part({0, columns_}, at % across_, across_)};
  }
  const int64_t i = index / blocks_;
  const int64_t j = index % blocks_;
  const Tile::Span rows = part({0, square_}, std::min(i, j), blocks_);
  if (i == j) return {rows, {}, toolkit::with_itself};
  const Tile::Span columns = part(part({0, square_}, std::max(i, j), blocks_), i < j ? 0 : 1, 2);
  return columns.count > 0 ? Tile{rows, columns, toolkit::mutual} : Tile{};
}

}  // namespace ferry::mpi
