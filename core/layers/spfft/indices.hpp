// SpFFT's rules for a list of frequency indices. A column is all the cells that share (x, y).
#pragma once

#include <span>
#include <vector>

#include "layers/spfft/workspace.hpp"

namespace ferry::spfft {

using Triplet = std::array<int32_t, 3>;

// This rank's triplets, each wrapped into [0, n - 1]. It refuses any that SpFFT's rules exclude,
// and a cell that is named twice.
std::vector<Triplet> read_indices(const Dims &n, bool real, int count, const int *indices);

// For each column, at x + n[0] * y, 1 if the list has a cell there and otherwise 0.
std::vector<int> columns_of(const Dims &n, std::span<const Triplet> list);

// Throws DuplicateIndicesError on every rank if two of them have the same column.
void require_whole_columns(const Ranks &ranks, const Dims &n, std::vector<int> columns);

}  // namespace ferry::spfft
