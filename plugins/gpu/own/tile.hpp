// One block's view of a program: its lines, and where they lie in each array.
#pragma once

#include "gpu/own/butterfly.hpp"
#include "gpu/own/program.hpp"

namespace ferry::gpu::own {

struct Row {
  int32_t spin;
  int32_t outer;
  int32_t inner;
};

// Where the real and the imaginary parts of a line start.
template <class Real>
struct Parts {
  Real *re;
  Real *im;
};

// `Block` is the vendor's, as gpu/blocks.hpp describes it. Lines are counted from the tile's first.
template <class Real, class Block>
struct Tile {
  using Value = Complex<Real>;

  const StageProgram<Real> &program;
  Block &block;
  int32_t first_line;
  int32_t lines;
  int32_t band;

  // One phase: body(tile, phase, line, item) for each item of the first `count` lines.
  template <class Body>
  FERRY_KERNEL void each(int32_t count, const Phase &phase, const Body &body) const {
    const Divisor items = phase.items;
    const bool along = program.runs_along;
    const Divisor fastest = along ? items : program.tile;
    block.phase(items.value * (along ? count : program.tile.value), [&](int32_t i) {
      const int32_t slow = fastest.quotient(i);
      const int32_t fast = fastest.remainder(i);
      const int32_t line = along ? slow : fast;
      if (line >= count) return;
      body(Tile{block.afresh(program), block, first_line, lines, band}, block.afresh(phase), line,
           along ? fast : slow);
    });
  }

  // `second` is 1 for the second row of a pair.
  FERRY_KERNEL Row row(int32_t line, int32_t second = 0) const {
    int32_t number = first_line + line;
    int32_t spin = 0;
    if (program.rows == Rows::paired) {
      number = (2 * number) + ((2 * number) + 1 < program.row_count ? second : 0);
    } else if (program.rows == Rows::spinors) {
      spin = number & 1;
      number >>= 1;
    }
    return {spin, program.inner.quotient(number), program.inner.remainder(number)};
  }

  template <class T>
  FERRY_KERNEL T *start(const Array<T> &array, const Row &at) const {
    const LineLayout &layout = array.layout;
    return array.data + (band * layout.band) + (at.spin * layout.spin) + (at.outer * layout.outer) +
           (at.inner * layout.inner);
  }

  // The imaginary part is a pair's second row, or else lies `offset` after the real part.
  template <class T>
  FERRY_KERNEL Parts<T> parts(const Array<T> &array, int32_t line, int64_t offset = 1) const {
    T *const re = start(array, row(line));
    return {re, program.rows == Rows::paired ? start(array, row(line, 1)) : re + offset};
  }

  FERRY_KERNEL Value load(const Real *aligned) const {
    return block.load(reinterpret_cast<const Value *>(aligned));
  }
  FERRY_KERNEL void store(Real *aligned, Value value) const {
    block.store(reinterpret_cast<Value *>(aligned), value);
  }

  template <class T>
  FERRY_KERNEL Value load(const Parts<T> &from, int64_t at) const {
    return {block.load(from.re + at), block.load(from.im + at)};
  }
  FERRY_KERNEL void store(const Parts<Real> &to, int64_t at, Value value) const {
    block.store(to.im + at, value.im);
    block.store(to.re + at, value.re);
  }

  // A value of one of the caller's lists, which may be aligned only as a real is.
  FERRY_KERNEL static bool is_aligned(const Real *value) {
    return reinterpret_cast<uintptr_t>(value) % sizeof(Value) == 0;
  }
  FERRY_KERNEL Value load_listed(const Real *list, int64_t g) const {
    return is_aligned(list) ? load(list + (2 * g)) : load(Parts<const Real>{list, list + 1}, 2 * g);
  }
  FERRY_KERNEL void store_listed(Real *list, int64_t g, Value value) const {
    is_aligned(list) ? store(list + (2 * g), value)
                     : store(Parts<Real>{list, list + 1}, 2 * g, value);
  }

  FERRY_KERNEL Value get(int32_t line, int32_t place) const {
    return block.template get<Value>((line * program.pitch) + place);
  }
  FERRY_KERNEL void set(int32_t line, int32_t place, Value value) const {
    block.set((line * program.pitch) + place, value);
  }

  // A line has one row of sums, or two for a pair of rows or for half of a spinor density.
  FERRY_KERNEL int32_t sum_at(int32_t line, int32_t second, int32_t x) const {
    return program.sums_start + (((line * program.sums_per_line) + second) * program.n) + x;
  }
  FERRY_KERNEL void add_to_sum(int32_t at, Real term) const {
    block.set(at, block.template get<Real>(at) + (program.weights[band] * term));
  }
};

}  // namespace ferry::gpu::own
