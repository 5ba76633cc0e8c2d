// The SIMD kernels of one instruction set and one precision, as plain function pointers. Everything
// above this folder is compiled once for each precision, and knows only the number of lanes, W.
//
// Each lane carries a different 1D transform. An *element* is one complex value of each: 2W reals,
//   split:        W real parts, then W imaginary parts;
//   interleaved:  W complex values. value_in_lane gives the order, which suits the shuffles.
// Every size, step and offset counts reals.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "toolkit/pointwise.hpp"

namespace ferry::host {

// A hollow line is split, and lacks the indices strictly between n/4 and 3n/4, as a wave function's
// does. A pass may skip them, or else finds zeros there in a source, and spare room in a sink.
enum Packing : uint8_t { split, interleaved, hollow };

inline constexpr size_t largest_radix = 16;
inline constexpr size_t most_lanes = 16;
inline constexpr size_t cache_line = 64;  // bytes

// Which complex value of an interleaved element a lane holds.
constexpr size_t value_in_lane(size_t lane, size_t lanes) {
  return (lane / 2) + (lane % 2 * (lanes / 2));
}

// And the other way round.
constexpr size_t lane_of_value(size_t value, size_t lanes) {
  return lanes == 1 ? 0 : (2 * (value % (lanes / 2))) + (value / (lanes / 2));
}

// Elements anywhere in memory: the one for slot s starts at base + offsets[s].
template <class Real>
struct Elements {
  Real *base;
  const ptrdiff_t *offsets;
  Packing packing;
  ptrdiff_t ahead = 0;  // each access also prefetches the element this far on, unless it is 0
};
template <class Real>
using Source = Elements<const Real>;
template <class Real>
using Sink = Elements<Real>;

// W complex lines anywhere in memory. Slot s is the value at lines[i] + offsets[s] of each, in the
// order of an interleaved element.
template <class Real>
struct Apart {
  Real *const *lines;
  const ptrdiff_t *offsets = nullptr;
  uintptr_t upcoming = 0;  // if not 0, as many bytes are prefetched from here on as are accessed
};

// A real number for each lane of each slot: W of them at base + offsets[s]. With `is_paired`, those
// go with the real parts alone, and the next W with the imaginary parts. With `is_shared`, there is
// just one for all the lanes.
template <class Real>
struct Reals {
  Real *base;
  const ptrdiff_t *offsets;
  bool is_paired;
  bool is_shared = false;
};

// Consecutive memory that is needed soon, such as the next plane. Every pass prefetches a little of
// it, so that memory works at an even rate all through the arithmetic.
struct Upcoming {
  uintptr_t next = 0;  // an address, which may lie past the array
  size_t pace = 0;     // bytes for each element of each pass, up to half an element

  // A run of `reals` from base + start, spread over that many visits of a pass to an element.
  template <class Real>
  static Upcoming spread(const Real *base, size_t start, size_t reals, size_t visits) {
    return {.next = reinterpret_cast<uintptr_t>(base) + (start * sizeof(Real)),
            .pace = ((reals * sizeof(Real)) + visits - 1) / visits};
  }
};

// Forward decimation-in-frequency passes of radix R. `work` is aligned and split; a twiddle is a
// complex number, R - 1 of them for each j.
template <class Real>
struct RadixPasses {
  // work[q m + j] = twiddle(j, q) DFT(source[j R + p])[q], for j < m. By [packing][has twiddles].
  using First = void (*)(const Source<Real> &source, Real *work, size_t m, const Real *twiddles,
                         Upcoming &upcoming);
  std::array<std::array<First, 2>, 3> first;
  // The same in place, from work[p m + j], on each of `blocks` runs of R m elements. With
  // `by_block`, the twiddles go with the block in place of j.
  void (*middle)(Real *work, size_t blocks, size_t m, const Real *twiddles, bool by_block,
                 Upcoming &upcoming);
  // sink[b R + q] = DFT(work[b R + p])[q], for b < blocks. By packing.
  using Last = void (*)(const Real *work, const Sink<Real> &sink, size_t blocks,
                        Upcoming &upcoming);
  std::array<Last, 3> last;

  // Only the wide instruction sets have the rest. These two are `first` and `last` on lines apart.
  using FirstApart = void (*)(const Apart<const Real> &source, Real *work, size_t m,
                              const Real *twiddles);
  std::array<FirstApart, 2> first_apart;
  void (*last_apart)(const Real *work, const Apart<Real> &sink, size_t blocks);
  // In place, work[b R + q] = twiddle(b, q) DFT(factors[b R + p] DFT(work[b R + p])), which is a
  // last pass, a multiplication, and the first pass of the way back. By [has twiddles].
  using Meet = void (*)(Real *work, size_t blocks, const Reals<const Real> &factors,
                        const Real *twiddles, Upcoming &upcoming);
  std::array<Meet, 2> meet;
  // The same, where each slot has one factor for all its lanes.
  std::array<Meet, 2> meet_shared;
  // The last pass of the way back: sink[j R + q] = DFT(work[p m + j])[q], for j < m. By [is
  // hollow], and never interleaved.
  std::array<Last, 2> last_back;
  // A last pass that adds the squares of its results to `sums`, times one weight for each of the W
  // or 2W sums. By [is paired].
  using Square = void (*)(const Real *work, size_t blocks, const Reals<Real> &sums,
                          const Real *weights, Upcoming &upcoming);
  std::array<Square, 2> square;
};

// `count` rows of `length` elements, and the reals from one row of each array to the next.
struct Rows {
  int64_t length;
  int64_t count;
  int64_t input_pitch;
  int64_t output_pitch;
  int64_t factor_pitch;
};

template <class Real>
struct Kernels {
  // Between a strip, whose lanes run along x and whose elements are rows, and blocks of W rows,
  // whose lanes are rows and whose elements run along x. Block b starts at b * block_stride.
  using Turn = void (*)(const Real *from, Real *to, size_t count, size_t block_stride);

  std::string_view name;
  size_t lanes;
  std::array<RadixPasses<Real>, largest_radix + 1> radix;  // from 1, which copies

  // A complex strip is W columns wide. By the packing that its lanes are in the order of.
  std::array<Turn, 2> turn_complex;
  std::array<Turn, 2> unturn_complex;

  // turn_complex in the interleaved order, after row r is multiplied by fine[r] coarse[r], or with
  // a `sign` of -1 by its conjugate. `fine` holds split elements, and `coarse` complex numbers.
  struct Twist {
    const Real *fine;
    const Real *coarse;
    Real sign;
  };
  void (*twist_and_turn)(const Real *strip, const Twist &twist, Real *blocks, size_t count,
                         size_t block_stride);

  // A real strip is 2W columns wide: Z = A + iB, where A and B transform its two halves. Z(k) is in
  // its first W count rows, and Z(-k) in the next W count. Forward gives 2A(k) and 2B(k); backward
  // takes A(k) and B(k).
  Turn turn_real;
  Turn unturn_real;

  // elements[j] *= factors[j], on split elements.
  void (*multiply)(Real *elements, const Real *factors, size_t count);

  // These relate a real transform of length 2m, whose m + 1 values are `stride` apart in the lines,
  // to a complex one of length m, on interleaved elements. With E = weight (x[k] + conj x[m-k]) and
  // T = factors[k] (x[k] - conj x[m-k]), they give y[k] = E + T and y[m-k] = conj(E - T). Forward
  // has the weight 1/2, and takes x[m] = x[0]. Backward has 1, and takes those two as real.
  void (*fold_forward)(const Real *x, const Real *factors, size_t m, const Apart<Real> &y,
                       ptrdiff_t stride);
  void (*fold_backward)(const Apart<const Real> &x, ptrdiff_t stride, const Real *factors, size_t m,
                        Real *y);

  // The same along one contiguous line, for W values of k at a time, from `begin` on.
  void (*fold_along)(const Real *x, const Real *factors, size_t m, Real weight, size_t begin,
                     size_t end, Real *y);

  // Between lines whose values are `stride` apart, and consecutive interleaved elements.
  void (*pack)(const Apart<const Real> &lines, ptrdiff_t stride, Real *elements, size_t count);
  void (*unpack)(const Real *elements, const Apart<Real> &lines, ptrdiff_t stride, size_t count);

  // sums[x] += the W reals at lanes + x W, taken in order. Those are then zero.
  void (*add_lanes)(Real *lanes, Real *sums, size_t count);

  // By the operations of ferry/pointwise.h.
  using Pointwise = void (*)(const toolkit::Band<Real> &first_row, const Rows &rows);
  std::array<Pointwise, FERRY_SQUARE_SPINOR + 1> pointwise;

  [[nodiscard]] size_t element_size() const { return 2 * lanes; }
};

// What kernels.cpp has built, in the order of instruction_sets. The others are null.
template <class Real>
std::array<const Kernels<Real> *, 5> built_kernels();

}  // namespace ferry::host
