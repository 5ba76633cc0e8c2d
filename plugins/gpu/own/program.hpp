// What one launch of ferry's own kernel is told to do.
//
// A launch is one *stage*: it transforms many lines along one axis. A line has a *sparse* side,
// whose frequencies are found through an index, and a *dense* side in real space.
//
//   stage   lines         sparse side            dense side
//   z       sticks        the caller's list      [z][stick]
//   y       (z, column)   [z][stick]             [y][z][column]
//   x       (z, y)        [y][z][column]         the caller's grid, or nothing
//
// A column is a frequency h that some G has. A real grid keeps only h <= n / 2, and its x stage
// takes two rows of one field as the real and imaginary parts of one line.
//
// A block takes a *tile* of lines through a list of *phases*, with a barrier after each. Between
// phases the tile lies in shared memory. The host writes the list, so each butterfly is compiled
// once for each direction and kernel, however many operations use it.
#pragma once

#include <cstdint>

#include "toolkit/pointwise.hpp"

// A vendor's launch file defines this as its request to unroll the next loop.
#ifndef FERRY_UNROLL
#define FERRY_UNROLL
#endif

namespace ferry::gpu::own {

inline constexpr int largest_radix = 16;
// A second, *lean* kernel takes only radices up to this, and needs fewer registers.
inline constexpr int largest_lean_radix = 10;
inline constexpr int longest_line = 512;
inline constexpr int most_phases = 8;
inline constexpr int most_bands = 64;  // in one launch

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;
};

// Divides by one multiplication. It is exact while the dividend times the divisor is below 2^31,
// and always for a power of two.
struct Divisor {
  Divisor() = default;
  explicit Divisor(int64_t divisor)
      : value(static_cast<int32_t>(divisor)),
        reciprocal(static_cast<uint32_t>(((int64_t{1} << 31) + divisor - 1) / divisor)) {}

  FERRY_KERNEL int32_t quotient(int32_t i) const {
    return static_cast<int32_t>((static_cast<uint32_t>(i) * uint64_t{reciprocal}) >> 31U);
  }
  FERRY_KERNEL int32_t remainder(int32_t i) const { return i - (quotient(i) * value); }

  int32_t value = 1;
  uint32_t reciprocal = 1U << 31U;
};

// One pass of butterflies over a line. Butterfly b keeps its point j at start(b) + j * stride in
// the tile. In the pass next to a side, that point is element b + j * butterflies of the side.
struct RadixPass {
  int32_t radix;
  Divisor butterflies;
  Divisor group;
  int32_t group_stride;
  int32_t member_stride;
  int32_t stride;
  int32_t twiddles;  // where its [j - 1][b] starts in the axis's table, or -1 if it has none

  FERRY_KERNEL int32_t start(int32_t b) const {
    return (group.quotient(b) * group_stride) + (group.remainder(b) * member_stride);
  }

  // Where element k of the side next to this pass lies in the tile.
  FERRY_KERNEL int32_t place(int32_t k) const {
    return start(butterflies.remainder(k)) + (butterflies.quotient(k) * stride);
  }
};

// A phase is a pass of butterflies, or one of the functions of point_phases.hpp.
enum class PhaseKind : uint8_t {
  butterflies,
  load_list,
  store_list,
  filter,
  pair,
  unpair,
  load_grid,
  store_grid,
  times_complex,
  times_spinor,
  load_sums,
  add_spinor,
  store_sums,
};

// Where butterflies take their points from, or leave them.
enum class Port : uint8_t {
  tile,
  sparse,  // aligned complex values
  dense,   // aligned complex values
  parts,  // the dense side, one real at a time: two real rows, or a complex row that is not aligned
  sums,   // the weighted squares are added to the tile's sums; only a sink
};

// Butterflies do these, in the order of the fields.
struct Phase {
  PhaseKind kind = PhaseKind::butterflies;
  Port source = Port::tile;
  bool goes_backward = false;
  bool multiplies = false;  // by a real potential
  bool goes_forward = false;
  bool scales = false;
  Port sink = Port::tile;
  RadixPass pass{};
  Divisor items{};  // for each line: its butterflies, or its points
};

// Where a line starts, in reals. Its number is split into an outer and an inner part.
struct LineLayout {
  int64_t band = 0;
  int64_t spin = 0;  // from the up field of a spinor to its down field
  int64_t outer = 0;
  int64_t inner = 0;
  int32_t step = 0;  // from one element of a dense line to the next
};

// Finds frequency k of a line among the complex values of a sparse side. Each frequency has a slot
// in the table, except that the longest run of those that no line has shares one.
struct Index {
  const int32_t *entries = nullptr;  // [slot][inner part of the line's number], and -1 for none
  int32_t gap_start = 0;
  int32_t slots_saved = 0;
  int32_t slot_step = 0;
  int32_t inner_step = 0;
  // A real grid's list has a second table this far on, of the G whose conjugate belongs here.
  int32_t conjugates = 0;

  FERRY_KERNEL int32_t position(int32_t inner, int32_t k) const {
    const int32_t before = k < gap_start ? k : gap_start;
    const int32_t slot = k - slots_saved > before ? k - slots_saved : before;
    return (slot * slot_step) + (inner * inner_step);
  }
  FERRY_KERNEL int32_t find(int32_t inner, int32_t k, int32_t table = 0) const {
    return entries[table + position(inner, k)];
  }
};

template <class Real>
struct Array {
  Real *data = nullptr;
  LineLayout layout{};
};

template <class Real>
struct Sparse {
  Array<Real> values{};
  Index index{};
};

// How the rows of a stage make its lines.
enum class Rows : uint8_t {
  one,      // a line is a complex row
  paired,   // a line is two real rows; the last of an odd number is taken twice
  spinors,  // lines 2r and 2r + 1 are row r of a band's up and down fields
};

// NOLINTBEGIN(*-c-arrays): std::array's members are not device code
template <class Real>
struct StageProgram {
  int32_t n = 0;  // points in a line
  int32_t row_count = 0;
  int32_t line_count = 0;  // of one band
  Divisor inner{};
  Rows rows = Rows::one;
  bool runs_along = false;  // neighbouring threads take neighbouring items, and not lines

  Divisor tile{};          // lines
  int32_t pitch = 0;       // complex values from one line of the tile to the next
  int32_t sums_start = 0;  // in reals, after the tile
  int32_t sums_per_line = 0;

  // A tile has a block for each band, or for a density one block that takes the bands in order.
  int32_t blocks_per_tile = 0;
  int32_t bands_per_block = 0;

  const Complex<Real> *twiddles = nullptr;
  Sparse<const Real> from{};
  Sparse<Real> to{};
  Array<Real> dense{};
  // A potential, a partner, a convolution's kernel or a diagonal; null if there is none.
  Array<const Real> factor{};
  bool is_factor_complex = false;
  int64_t grid_reals = 0;  // from one grid of a spinor potential or density to the next

  Real scale = 1;
  Real keep = 0;
  Real list_weight = 1;  // a half if a real grid's list may hold both G and -G
  Real weights[most_bands]{};

  int32_t phase_count = 0;
  Phase phases[most_phases]{};

  int64_t table_bytes = 0;  // for the simulator's count

  template <class Visit>
  void each_pointer(const Visit &visit) {
    visit(twiddles), visit(from.values.data), visit(from.index.entries), visit(to.values.data);
    visit(to.index.entries), visit(dense.data), visit(factor.data);
  }
};
// NOLINTEND(*-c-arrays)

// A program as the argument of the kernel for radices up to `radix`.
template <class Real, int radix>
struct ProgramFor : StageProgram<Real> {
  static constexpr bool is_lean = radix == largest_lean_radix;
};

}  // namespace ferry::gpu::own
