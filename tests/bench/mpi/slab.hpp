// One contender's part of a distributed problem: a slab of planes, and a list of G vectors.
#pragma once

#include <ferry/mpi.h>

#include "bench/contenders.hpp"

namespace ferry::bench {

struct Slab {
  // `pitch` counts the doubles from one row of the grid to the next.
  Slab(const Workload &workload, const Dims &dims, int64_t first, int64_t count, int64_t row_pitch,
       int64_t least_doubles, GList own);

  [[nodiscard]] int64_t count() const { return std::ssize(list); }
  [[nodiscard]] double scale() const { return 1 / static_cast<double>(test::points(n)); }
  [[nodiscard]] double *grid(int64_t field) { return grids.data() + (field * grid_doubles); }
  [[nodiscard]] Complex *coefficients(int64_t field) { return lists.data() + (field * count()); }

  // Runs a round trip on `noise`, and throws if the grid is not `result` or the list not
  // `spectrum`'s.
  void verify(const Contender &contender, const test::Values &noise, const test::Values &spectrum,
              const test::Values &result);

  Dims n;
  bool real;
  int64_t batch;
  int64_t first_plane;
  int64_t planes;
  int64_t pitch;
  int64_t grid_doubles;
  GList list;
  Buffer<double> grids;
  Buffer<Complex> lists;
};

// The equal share that ferry proposes for this rank.
Slab propose(const Workload &workload, const Dims &n, const GList &whole);

// On the same shares as ferry.
void add_spfft_mpi(Contenders &contenders, Slab &slab);

// On FFTW's own shares and layout, which it returns.
std::shared_ptr<Slab> add_fftw_mpi(Contenders &contenders, const Workload &workload, const Dims &n,
                                   const GList &whole);

}  // namespace ferry::bench
