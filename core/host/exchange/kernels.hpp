// The passes along y that work on the caller's grids: the first forms a pair's density in its
// loads, and the last adds the pair's terms in its stores. simd/kernels.hpp defines the words.
//
// A complex strip is W columns wide, in the interleaved order. A real one has W too, in order.
#pragma once

#include "host/exchange/pair.hpp"
#include "host/simd/kernels.hpp"

namespace ferry::host {

// Slot s of a strip is at start + offsets[s] in each of a pair's grids.
struct GridStrip {
  size_t start;
  const ptrdiff_t *offsets;
  size_t shared;  // its first columns, which another strip adds to
  // The cache lines at upcoming + lines[i] are prefetched, at half an element for each slot.
  uintptr_t upcoming;
  const size_t *lines;
};

// Every table is first by [is real].
template <class Real>
struct PairKernels {
  // RadixPasses::first, on the density.
  using First = void (*)(const Pair<Real> &pair, const GridStrip &strip, Real *work, size_t m,
                         const Real *twiddles);
  // RadixPasses::last, whose result is the potential, for one component.
  using Last = void (*)(const Real *work, const Pair<Real> &pair, size_t component,
                        const GridStrip &strip, size_t blocks);

  struct OfRadix {
    std::array<std::array<First, 2>, 2> first;  // and by [has twiddles]
    std::array<std::array<Last, 2>, 2> last;    // and by [is mutual]
  };
  std::array<OfRadix, largest_radix + 1> radix;  // null for some, but never for 1
  std::array<First, 2> spinor_density;           // with a radix of 1

  // The largest magnitude among `count` reals, to within a factor of two below it.
  Real (*magnitude)(const Real *values, size_t count);
};

// Those that go with built_kernels. An instruction set with no passes of operators has no entries.
template <class Real>
std::array<const PairKernels<Real> *, 5> built_pair_kernels();

}  // namespace ferry::host
