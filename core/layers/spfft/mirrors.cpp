#include "layers/spfft/mirrors.hpp"

namespace ferry::spfft {

Mirrors::Mirrors(const Ranks &ranks, const Dims &n, std::span<const Triplet> list) {
  const int ny = n[1];
  const int nz = n[2];
  const auto place = [&](int y, int z) { return (size_t{1} * (y % ny) * nz) + (z % nz); };
  const auto on_edge = [&](const Triplet &cell) {
    return 2 * cell[0] == n[0] || (cell[0] == 0 && 2 * int64_t{cell[1]} == ny);
  };

  // Which cells and which columns of the plane x = 0 any rank lists.
  std::vector<int> cells(size_t{1} * ny * nz);
  std::vector<int> columns(ny);
  int complications = 0;
  for (const Triplet &cell : list) {
    if (on_edge(cell)) {
      complications = 1;
    } else if (cell[0] == 0) {
      cells[place(cell[1], cell[2])] = columns[cell[1]] = 1;
    }
  }
  ranks.sum(cells);
  ranks.sum(columns);
  ranks.sum({&complications, 1});

  // FERRY_PW_REAL_HALF needs a column and its mirror on one rank, which SpFFT does not.
  for (int y = 1; y < ny; ++y) complications += columns[y] * columns[ny - y];

  std::vector<int> pair_at(cells.size(), -1);
  for (int y = 0; y < ny; ++y) {
    for (int z = 0; z < nz; ++z) {
      const size_t own = place(y, z);
      const size_t mirror = place(ny - y, nz - z);
      if (own >= mirror || cells[own] == 0 || cells[mirror] == 0) continue;
      pair_at[own] = pair_at[mirror] = pairs_++;
    }
  }
  is_plain_half_ = complications == 0 && pairs_ == 0;

  for (int g = 0; g < std::ssize(list); ++g) {
    const auto [x, y, z] = list[g];
    const size_t own = place(y, z);
    const size_t mirror = place(ny - y, nz - z);
    if (on_edge(list[g]) || (x == 0 && own == mirror)) {
      counted_once_.push_back(g);
    } else if (x == 0 && pair_at[own] >= 0) {
      (own < mirror ? leaders_ : followers_).push_back({g, pair_at[own]});
    }
  }
}

template <class Real>
void Mirrors::weigh(const Ranks &ranks, std::complex<Real> *coefficients) const {
  for (const int g : counted_once_) coefficients[g] /= 2;
  if (pairs_ == 0) return;
  std::vector<int> is_led(pairs_);
  for (const auto [g, pair] : leaders_) is_led[pair] = coefficients[g] != Real{0};
  ranks.sum(is_led);
  for (const auto [g, pair] : followers_) {
    if (is_led[pair] != 0) coefficients[g] = 0;
  }
}

template void Mirrors::weigh(const Ranks &, std::complex<float> *) const;
template void Mirrors::weigh(const Ranks &, std::complex<double> *) const;

}  // namespace ferry::spfft
