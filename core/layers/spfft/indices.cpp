#include "layers/spfft/indices.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "layers/spfft/errors.hpp"

namespace ferry::spfft {
namespace {

size_t column_of(const Dims &n, const Triplet &cell) {
  return cell[0] + (size_t{1} * n[0] * cell[1]);
}

// Only the listed columns get bits, since one rank's share of a large grid is small.
void require_distinct(const Dims &n, std::span<const Triplet> list) {
  std::vector<int> number_of = columns_of(n, list);
  size_t columns = 0;
  for (int &column : number_of) column = column != 0 ? static_cast<int>(columns++) : 0;
  std::vector<bool> seen(columns * n[2]);
  for (size_t g = 0; g < list.size(); ++g) {
    const size_t bit = (size_t{1} * number_of[column_of(n, list[g])] * n[2]) + list[g][2];
    if (seen[bit]) {
      fail(SPFFT_DUPLICATE_INDICES_ERROR,
           "triplets {} and {} both name the cell ({}). List each cell once.",
           std::ranges::find(list, list[g]) - list.begin(), g, fmt::join(list[g], ", "));
    }
    seen[bit] = true;
  }
}

}  // namespace

std::vector<Triplet> read_indices(const Dims &n, bool real, int count, const int *indices) {
  require_at_least(0, count, "numLocalElements");
  if (count == 0) return {};
  if ((count - 1) / n[2] / n[1] >= n[0]) {
    refuse("numLocalElements is {}, more than a grid of {} has. List each cell once.", count,
           fmt::join(n, " x "));
  }
  const std::span given(require(indices, "indices"), size_t{3} * count);
  const bool centred = std::ranges::min(given) < 0;
  std::vector<Triplet> list(count);
  for (size_t at = 0; at < given.size(); ++at) {
    const size_t axis = at % 3;
    const bool halved = real && axis == 0;
    const int most = centred || halved ? n[axis] / 2 : n[axis] - 1;
    const int least = halved ? 0 : most - n[axis] + 1;
    if (given[at] < least || given[at] > most) {
      fail(SPFFT_INVALID_INDICES_ERROR,
           "triplet {} is ({}), outside the {} grid. Give {} from {} to {}{}.", at / 3,
           fmt::join(given.subspan(at - axis, 3), ", "), fmt::join(n, " x "), "xyz"[axis], least,
           most, centred && !halved ? ", since a list with a negative index is centred" : "");
    }
    list[at / 3][axis] = given[at] + (given[at] < 0 ? n[axis] : 0);
  }
  require_distinct(n, list);
  return list;
}

std::vector<int> columns_of(const Dims &n, std::span<const Triplet> list) {
  std::vector<int> columns(size_t{1} * n[0] * n[1]);
  for (const Triplet &cell : list) columns[column_of(n, cell)] = 1;
  return columns;
}

void require_whole_columns(const Ranks &ranks, const Dims &n, std::vector<int> columns) {
  ranks.sum(columns);
  const auto shared = std::ranges::max_element(columns);
  if (*shared <= 1) return;
  const auto at = shared - columns.begin();
  fail(SPFFT_DUPLICATE_INDICES_ERROR,
       "{} ranks list the column (x, y) = ({}, {}). Give each column to one rank.", *shared,
       at % n[0], at / n[0]);
}

}  // namespace ferry::spfft
