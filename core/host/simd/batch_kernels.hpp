// The SIMD kernels for lines that are in cache already: whole transforms of short lines, the moves
// between rows and lanes, and the pass of a large prime. kernels.hpp defines the terms.
#pragma once

#include "host/simd/kernels.hpp"

namespace ferry::host {

inline constexpr size_t longest_whole_line = 32;

// `count` groups of lines, and the reals from one group to the next in the source and the sink.
struct Groups {
  size_t count;
  ptrdiff_t from_step;
  ptrdiff_t to_step;
};

enum RowKind : uint8_t { complex_row, row_from_real, row_to_real };

// Rows of reals anywhere in memory. Row i starts at base + offsets[i].
template <class Real>
struct RowsAt {
  Real *base;
  const ptrdiff_t *offsets;
};

// `groups` times W rows of `length` reals. In the lanes, the vector at g group_step + c step holds
// real c of each row of group g. So with a step of W, complex rows are split elements.
struct Turns {
  size_t groups;
  size_t row_step;  // from one group's first row to the next one's, in the table of offsets
  size_t length;    // at least W/2
  size_t step;
  size_t group_step;
};

template <class Real>
struct BatchKernels {
  // sink[q] = DFT(source[p])[q] in one pass, for each group of W/2 lines. A slot is half an
  // interleaved element. The two sides may be the same memory. By length; many have none.
  using Whole = void (*)(const Source<Real> &source, const Sink<Real> &sink, const Groups &groups);
  std::array<Whole, longest_whole_line + 1> whole;

  // In place on `count` lines of interleaved elements, `step` apart, which lack the same indices as
  // a hollow one: the backward transform, a multiplication of
  // point x by factors[x], and the forward one. Frequency k is read at from[k], and written to
  // to[k]. Each line's factors are `factor_step` after the last one's. By length; few have one.
  struct Returns {
    const ptrdiff_t *from;
    const ptrdiff_t *to;
    size_t count;
    size_t step;
    size_t factor_step;
  };
  using WholeAndReturn = void (*)(Real *lines, const Real *factors, const Returns &returns);
  std::array<WholeAndReturn, longest_whole_line + 1> whole_and_return;

  // sink[b n + q] = DFT(source[b n + p])[q] for an odd n, by the defining sums, for b < blocks.
  // `work` holds n elements, and may be where the first block lies. `roots` are in the order of
  // use.
  void (*prime)(const Source<Real> &source, const Sink<Real> &sink, size_t blocks, size_t n,
                const Real *roots, Real *work);
  size_t prime_outputs;  // the pairs of outputs that it sums at once

  // Only the wide instruction sets have the rest, and the whole transforms above.

  // From rows to lanes, and back. The way back reads at least W vectors of each group.
  void (*turn_rows)(const RowsAt<const Real> &rows, Real *vectors, const Turns &turns);
  void (*unturn_rows)(const Real *vectors, const RowsAt<Real> &rows, const Turns &turns);

  // Transforms `count` rows in one pass. That is a multiple of W/2, or of W if they are real. A
  // complex row's output q goes to order[q]. By [length][RowKind]; many have none.
  using WholeRows = void (*)(const RowsAt<const Real> &from, const RowsAt<Real> &to, size_t count,
                             const ptrdiff_t *order);
  std::array<std::array<WholeRows, 3>, longest_whole_line + 1> whole_rows;

  // Two real lines of length n are the real and the imaginary parts of a complex one, whose
  // transform is Z = A + iB. `halves` holds the n/2 + 1 elements of A, and then those of B.
  // Groups follow each other in both arrays.
  // `join` drops the imaginary parts of the elements that are their own mirror.
  void (*separate)(const Real *z, size_t n, size_t groups, Real *halves);
  void (*join)(const Real *halves, size_t n, size_t groups, Real *z);

  // Copies `rows.count` rows of W/2 to 2W reals.
  void (*copy_rows)(const Real *from, Real *to, const Rows &rows);
};

// What batch_kernels.cpp has built, in the order of instruction_sets. The others are null.
template <class Real>
std::array<const BatchKernels<Real> *, 5> built_batch_kernels();

}  // namespace ferry::host
