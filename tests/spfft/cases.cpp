#include <algorithm>

#include "transcript.hpp"

namespace {

// Exact in both precisions.
Real noise(std::mt19937 &random) {
  return static_cast<Real>(static_cast<int>(random() % 2001) - 1000) / 1024;
}

}  // namespace

Case::Case(unsigned seed)
    : random(seed),
      name("case " + std::to_string(seed)),
      type(draw(3) == 0 ? SPFFT_TRANS_C2C : SPFFT_TRANS_R2C),
      exchange(std::array{SPFFT_EXCH_DEFAULT, SPFFT_EXCH_BUFFERED, SPFFT_EXCH_COMPACT_BUFFERED,
                          SPFFT_EXCH_UNBUFFERED}[draw(4)]),
      scaling(draw(2) == 0 ? SPFFT_NO_SCALING : SPFFT_FULL_SCALING),
      threads(draw(3)) {
  const int longest = draw(12) == 0 ? 20 : 7;
  for (int axis = 0; axis < 3; ++axis) {
    n[axis] = 1 + draw(longest);
    most[axis] = n[axis] + draw(2);
  }
  for (int z = 0; z < n[2]; ++z) planes += draw(job.size) == job.rank ? 1 : 0;
  most_planes = planes + draw(2);
  draw_list();
  std::mt19937 own(seed + (1000003 * job.rank));
  slab.resize(slab_reals());
  for (Real &value : slab) value = noise(own);
}

// The values are not Hermitian, so that the libraries must agree on which mirror counts.
void Case::draw_list() {
  const bool real = type == SPFFT_TRANS_R2C;
  const bool centred = draw(2) == 0;
  const bool has_mirrors = !real || draw(2) == 0;
  const bool lower_half_is_zero = real && draw(4) == 0;
  const int sparsity = 1 + draw(3);
  std::vector<std::array<int, 3>> cells;
  for (int x = 0; x < (real ? (n[0] / 2) + 1 : n[0]); ++x) {
    for (int y = 0; y < n[1]; ++y) {
      const bool may_pair = real && x == 0;
      if (!has_mirrors && (2 * x == n[0] || (may_pair && 2 * y >= n[1]))) continue;
      if (draw(sparsity) != 0) continue;
      const bool is_mine = draw(job.size) == job.rank;
      const size_t before = cells.size();
      for (int z = 0; z < n[2]; ++z) {
        if (!has_mirrors && x == 0 && y == 0 && 2 * z > n[2]) continue;
        // SpFFT asks that a column and its mirror be complete.
        const bool is_listed = (may_pair && has_mirrors && y != 0) || draw(4) != 0;
        if (is_listed && is_mine) cells.push_back({x, y, z});
      }
      columns += cells.size() > before ? 1 : 0;
    }
  }
  std::mt19937 own(random());
  if (draw(2) == 0) std::ranges::shuffle(cells, own);
  for (const auto &cell : cells) {
    const bool is_zero = lower_half_is_zero && cell[0] == 0 &&
                         (cell[1] == 0 ? 2 * cell[2] < n[2] : 2 * cell[1] < n[1]);
    for (int part = 0; part < 2; ++part) coefficients.push_back(is_zero ? 0 : noise(own));
    for (int axis = 0; axis < 3; ++axis) {
      indices.push_back(cell[axis] - (centred && 2 * cell[axis] > n[axis] ? n[axis] : 0));
    }
  }
}

Grid Case::grid() const {
  if (!job.has_mpi) return {most[0], most[1], most[2], columns, unit, threads};
  return {most[0], most[1], most[2], columns, most_planes, unit, threads, MPI_COMM_WORLD, exchange};
}

Transform Case::on(const Grid &grid) const {
  return grid.create_transform(unit, type, n[0], n[1], n[2], planes, count(), SPFFT_INDEX_TRIPLETS,
                               indices.data());
}

Transform Case::independent() const {
  if (!job.has_mpi) {
    return {threads, unit, type, n[0], n[1], n[2], count(), SPFFT_INDEX_TRIPLETS, indices.data()};
  }
  return {threads, MPI_COMM_WORLD,       exchange,      unit, type, n[0], n[1], n[2], planes,
          count(), SPFFT_INDEX_TRIPLETS, indices.data()};
}
