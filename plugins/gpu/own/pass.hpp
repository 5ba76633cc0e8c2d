// A phase of butterflies. Each loads its points into registers, transforms them, and stores them.
//
// Backward decimates in frequency: a DFT, then twiddles. Forward is its transpose. So the last pass
// of backward and the first of forward have the same points, and a potential can multiply between
// them.
//
// The radix is chosen outside the loop over a phase's butterflies, so a usual one has a loop of its
// own with no test of it. To save time in compiling, the kernel for large radices has one loop for
// all those that it seldom meets. That skips the points which the phase's radix lacks.
#pragma once

#include "gpu/own/tile.hpp"

// NOLINTBEGIN(*-c-arrays): std::array's members are not device code
namespace ferry::gpu::own {

// A length that needs a radix above 10 mostly has two passes, and the other radix is then 8 or
// more.
template <int radix>
inline constexpr bool is_seldom = radix < 8 || radix == 11 || radix == 13;

// Its radix is `size`, or with `is_shared` one of the seldom ones.
template <class Real, class Block, int size, bool is_shared>
struct Butterfly {
  using Value = Complex<Real>;
  using Values = Value[size];

  const Tile<Real, Block> &tile;
  const StageProgram<Real> &program;
  const Phase &phase;
  int32_t line;
  int32_t b;

  FERRY_KERNEL void run() const {
    Values v{};
    load(v);
    if (phase.goes_backward) transform<1>(v);
    if (phase.multiplies) multiply(v);
    if (phase.goes_forward) transform<-1>(v);
    if (phase.scales) each(0, 0, [&](int j, int32_t) { v[j] = program.scale * v[j]; });
    store(v);
  }

  // Calls body(j, first + j * step) for each point j.
  template <class Body>
  FERRY_KERNEL void each(int32_t first, int32_t step, const Body &body) const {
    FERRY_UNROLL
    for (int j = 0; j < size; ++j, first += step) {
      if (!is_shared || j < phase.pass.radix) body(j, first);
    }
  }

  // The same, with each point's offset on a side whose elements are `step` apart.
  template <class Body>
  FERRY_KERNEL void each_element(int32_t step, const Body &body) const {
    each(b * step, phase.pass.butterflies.value * step, body);
  }

  // The index is read for all points before any value is, so that the loads are in flight together.
  FERRY_KERNEL void find(const Index &index, const Row &row, int32_t (&entry)[size]) const {
    each_element(1, [&](int j, int32_t k) { entry[j] = index.find(row.inner, k); });
  }

  FERRY_KERNEL void load(Values &v) const {
    if (phase.source == Port::tile) {
      each(phase.pass.start(b), phase.pass.stride,
           [&](int j, int32_t at) { v[j] = tile.get(line, at); });
    } else if (phase.source == Port::sparse) {
      const Row row = tile.row(line);
      const Real *const from = tile.start(program.from.values, row);
      int32_t entry[size]{};
      find(program.from.index, row, entry);
      each(0, 0, [&](int j, int32_t) {
        if (entry[j] >= 0) v[j] = tile.load(from + (2 * int64_t{entry[j]}));
      });
    } else if (phase.source == Port::dense) {
      const Real *const from = tile.start(program.dense, tile.row(line));
      each_element(program.dense.layout.step,
                   [&](int j, int32_t at) { v[j] = tile.load(from + at); });
    } else {
      const Parts<Real> from = tile.parts(program.dense, line);
      each_element(program.dense.layout.step,
                   [&](int j, int32_t at) { v[j] = tile.load(from, at); });
    }
  }

  template <int sign, int radix = size>
  FERRY_KERNEL void transform(Values &v) const {
    if constexpr (is_shared && !is_seldom<radix>) {  // NOLINT(bugprone-branch-clone)
      transform<sign, radix - 1>(v);
    } else if (!is_shared || phase.pass.radix == radix) {
      Value points[radix];
      FERRY_UNROLL
      for (int j = 0; j < radix; ++j) points[j] = v[j];
      if constexpr (sign < 0) twiddle<sign>(points);
      dft<sign>(points);
      if constexpr (sign > 0) twiddle<sign>(points);
      FERRY_UNROLL
      for (int j = 0; j < radix; ++j) v[j] = points[j];
    } else if constexpr (is_shared && radix > 2) {
      transform<sign, radix - 1>(v);
    }
  }

  template <int sign, int radix>
  FERRY_KERNEL void twiddle(Value (&points)[radix]) const {
    if (phase.pass.twiddles < 0) return;
    const Value *root = program.twiddles + phase.pass.twiddles + b;
    FERRY_UNROLL
    for (int j = 1; j < radix; ++j, root += phase.pass.butterflies.value)
      points[j] = points[j] * (sign > 0 ? *root : conjugate(*root));
  }

  FERRY_KERNEL void multiply(Values &v) const {
    const Parts<const Real> potential = tile.parts(program.factor, line, 0);
    Real factor[size]{};
    each_element(1, [&](int j, int32_t x) { factor[j] = tile.block.load(potential.re + x); });
    each(0, 0, [&](int j, int32_t) { v[j].re *= factor[j]; });
    if (program.rows == Rows::paired)
      each_element(1, [&](int j, int32_t x) { factor[j] = tile.block.load(potential.im + x); });
    each(0, 0, [&](int j, int32_t) { v[j].im *= factor[j]; });
  }

  FERRY_KERNEL void store(const Values &v) const {
    if (phase.sink == Port::tile) {
      each(phase.pass.start(b), phase.pass.stride,
           [&](int j, int32_t at) { tile.set(line, at, v[j]); });
    } else if (phase.sink == Port::sparse) {
      const Row row = tile.row(line);
      Real *const to = tile.start(program.to.values, row);
      int32_t entry[size]{};
      find(program.to.index, row, entry);
      each(0, 0, [&](int j, int32_t) {
        if (entry[j] >= 0) tile.store(to + (2 * int64_t{entry[j]}), v[j]);
      });
    } else if (phase.sink == Port::dense) {
      Real *const to = tile.start(program.dense, tile.row(line));
      each_element(program.dense.layout.step,
                   [&](int j, int32_t at) { tile.store(to + at, v[j]); });
    } else if (phase.sink == Port::parts) {
      const Parts<Real> to = tile.parts(program.dense, line);
      each_element(program.dense.layout.step, [&](int j, int32_t at) { tile.store(to, at, v[j]); });
    } else {
      add_squares(v);
    }
  }

  FERRY_KERNEL void add_squares(const Values &v) const {
    const bool is_paired = program.rows == Rows::paired;
    each(tile.sum_at(line, 0, b), phase.pass.butterflies.value, [&](int j, int32_t at) {
      const Real im_squared = v[j].im * v[j].im;
      tile.add_to_sum(at, (v[j].re * v[j].re) + (is_paired ? 0 : im_squared));
      if (is_paired) tile.add_to_sum(at + program.n, im_squared);
    });
  }
};

template <int size, bool is_shared, class Real, class Block>
FERRY_KERNEL void run_butterflies(const Tile<Real, Block> &tile, const Phase &phase) {
  tile.each(tile.lines, phase, [](const auto &here, const Phase &now, int32_t line, int32_t b) {
    Butterfly<Real, Block, size, is_shared>{here, here.program, now, line, b}.run();
  });
}

template <int most_radix, int radix = most_radix, class Real, class Block>
FERRY_KERNEL void run_pass(const Tile<Real, Block> &tile, const Phase &phase) {
  if constexpr (radix == 0) {
    if constexpr (most_radix == largest_radix) run_butterflies<13, true>(tile, phase);
  } else if constexpr (most_radix == largest_radix && is_seldom<radix>) {
    run_pass<most_radix, radix - 1>(tile, phase);
  } else {
    phase.pass.radix == radix ? run_butterflies<radix, false>(tile, phase)
                              : run_pass<most_radix, radix - 1>(tile, phase);
  }
}

}  // namespace ferry::gpu::own
// NOLINTEND(*-c-arrays)
