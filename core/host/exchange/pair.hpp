// One round trip of exact exchange, as the kernels see it.
//
// On a complex grid a *pair* is a band psi and an orbital phi. Its density is conj(phi) psi, and
// its potential V is that density filtered by the kernel. On a real grid one complex transform
// serves two orbitals: the density is psi (phi_0 + i phi_1), and V = V_0 + i V_1. Orbitals share a
// transform, and bands never do, so that a NaN stays in its band.
#pragma once

#include <array>
#include <cstddef>

namespace ferry::host {

// Pairs in flight at once.
inline constexpr size_t most_seats = 8;

// Grids, at their first point. Only a real grid has a second orbital.
template <class Real>
struct PairGrids {
  const Real *band;
  Real *band_sums;
  std::array<const Real *, 2> orbitals;
  std::array<Real *, 2> orbital_sums;
};

// band_sums += to_band phi V, and if it is mutual, orbital_sums += to_orbital psi conj(V).
template <class Real>
struct Pair {
  std::array<PairGrids<Real>, 2> components;  // the second is a spinor's
  // On a real grid, powers of two for the density's parts, so that neither part's rounding errors
  // drown the other. The weights undo them.
  std::array<Real, 2> balance;
  std::array<Real, 2> to_band;
  std::array<Real, 2> to_orbital;
  bool is_mutual;
  // The factors on the old sums. They are 1 for all but the first pair that adds to those.
  Real keep_band;
  Real keep_orbitals;
};

}  // namespace ferry::host
