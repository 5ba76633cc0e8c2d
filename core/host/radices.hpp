// Splitting a length into passes, by a fixed cost model: no plan is ever measured.
#pragma once

#include <cstddef>
#include <vector>

namespace ferry::host {

// At least two radices, first pass first; the last may be 1. Empty if n has a prime factor above
// the largest radix.
std::vector<size_t> choose_radices(size_t n);

// The same for a length with one larger prime factor, which comes last and is summed directly. It
// may be the only radix. Empty if n is no such length, or if Bluestein's algorithm is cheaper.
std::vector<size_t> choose_radices_with_prime(size_t n);

// About the cycles for W transforms of this length at once.
double line_cost(size_t n);

// A length of at least `least` that is cheap to transform.
size_t fast_length(size_t least);

}  // namespace ferry::host
