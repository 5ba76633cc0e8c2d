// Lists of G vectors for tests and benchmarks.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace ferry::test {

using Dims = std::array<int64_t, 3>;
using Miller = std::array<int32_t, 3>;
using GList = std::vector<Miller>;

// The position of G, or with sign -1 of -G, in the whole grid.
int64_t cell_of(const Miller &g, const Dims &n, int sign = 1);

// Every cell, sorted by length.
GList whole_box(const Dims &n);

// The cells with |h| and |k| up to a quarter of the grid. An `excess` of 1 to 4 adds one more value
// on one side: of +h, -h, +k or -k.
GList low_frequencies(const Dims &n, int64_t excess);

// The ellipsoid with radius share * n + offset along each axis, sorted by length.
GList sphere(const Dims &n, double share, double offset);

// Keeps the first of each pair G, -G.
GList first_of_each_pair(const GList &list, const Dims &n);

// Keeps the half-space that is positive in the first index, as Quantum ESPRESSO does.
GList positive_half(const GList &list);

// About `share` of the cells and at least one, shuffled, each index under either of its two names.
GList random_cells(const Dims &n, double share, uint64_t seed);

}  // namespace ferry::test
