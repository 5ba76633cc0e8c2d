// The factors of Kernels' folds, which relate a real line of even length n to a complex one.
#pragma once

#include <vector>

#include "toolkit/direction.hpp"
#include "toolkit/roots.hpp"

namespace ferry::host {

// With w = exp(-2 pi i k / n), forward takes -i w / 2, and backward i conj(w).
template <class Real>
std::vector<Real> fold_factors(int64_t n, toolkit::Direction direction) {
  const bool forward = direction == toolkit::Direction::forward;
  std::vector<Real> factors;
  for (int64_t k = 0; k <= n / 4; ++k) {
    const toolkit::Root w = toolkit::root_of_unity(k, n);
    factors.push_back(static_cast<Real>(forward ? w.im / 2 : w.im));
    factors.push_back(static_cast<Real>(forward ? -w.re / 2 : w.re));
  }
  return factors;
}

}  // namespace ferry::host
