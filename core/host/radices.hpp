// Splitting a length into passes, by a fixed cost model: no plan is ever measured.
#pragma once

#include <cstddef>
#include <vector>

namespace ferry::host {

// At least two radices, first pass first; the last may be 1. Empty if n has a prime factor above
// the largest radix.
std::vector<size_t> choose_radices(size_t n);

// The same for a length with one larger prime factor, which comes last and may be the only radix.
// Empty for any other length, and for a prime that is left to Bluestein's algorithm.
std::vector<size_t> choose_radices_with_prime(size_t n);

// Whether Rader's algorithm is cheaper for that prime than the defining sums.
bool suits_rader(size_t prime);

// About the cycles for W transforms of this length at once.
double line_cost(size_t n);

// A length of at least `least` that is cheap to transform.
size_t fast_length(size_t least);

}  // namespace ferry::host
