// The phases that take one point at a time. They do what is rare or touches few values, so that it
// is not compiled into every butterfly.
#pragma once

#include "gpu/own/tile.hpp"

// NOLINTBEGIN(*-c-arrays): std::array's members are not device code
namespace ferry::gpu::own {

// Element k of one line. For spinors, `line` is the up line of the two.
template <class Real, class Block>
struct Point {
  using Value = Complex<Real>;

  const Tile<Real, Block> &tile;
  const StageProgram<Real> &program;
  const RadixPass &pass;
  int32_t line;
  int32_t k;

  FERRY_KERNEL Value get() const { return tile.get(line, pass.place(k)); }
  FERRY_KERNEL void set(Value value) const { tile.set(line, pass.place(k), value); }

  // The G that lies on this cell and the G whose conjugate does. They are one if the cell is its
  // own mirror, and -1 if there is none.
  struct Entries {
    int32_t direct;
    int32_t mirrored;
  };

  FERRY_KERNEL Entries entries(const Index &index) const {
    const int32_t stick = tile.row(line).inner;
    return {index.find(stick, k),
            index.conjugates == 0 ? -1 : index.find(stick, k, index.conjugates)};
  }

  // The cell's value, from coefficient(g, is_mirrored). The x stage doubles a real grid.
  template <class Coefficient>
  FERRY_KERNEL Value cell(const Coefficient &coefficient) const {
    const Entries at = entries(program.from.index);
    Value sum = at.direct < 0 ? Value{0, 0} : coefficient(at.direct, false);
    if (at.mirrored == at.direct) return {sum.re / 2, 0};
    if (at.mirrored >= 0) sum = sum + conjugate(coefficient(at.mirrored, true));
    return program.list_weight * sum;
  }

  FERRY_KERNEL void load_list() const {
    const Real *const list = tile.start(program.from.values, tile.row(line));
    set(cell([&](int64_t g, bool) { return tile.load_listed(list, g); }));
  }

  // output = keep * output + value + diagonal * input
  FERRY_KERNEL void store_coefficient(int64_t g, Value value) const {
    Real *const output = tile.start(program.to.values, tile.row(line));
    if (program.keep != 0) value = value + (program.keep * tile.load_listed(output, g));
    if (program.factor.data != nullptr) {
      value = value + (tile.block.load(program.factor.data + g) *
                       tile.load_listed(tile.start(program.from.values, tile.row(line)), g));
    }
    tile.store_listed(output, g, value);
  }

  FERRY_KERNEL void store_list() const {
    const Entries at = entries(program.to.index);
    if (at.direct >= 0) store_coefficient(at.direct, get());
    if (at.mirrored >= 0 && at.mirrored != at.direct)
      store_coefficient(at.mirrored, conjugate(get()));
  }

  // As if the list were stored, multiplied by the kernel, and loaded again.
  FERRY_KERNEL void filter() const {
    const Real *const kernel = program.factor.data;
    const Value value = get();
    set(cell([&](int64_t g, bool is_mirrored) {
      const Value coefficient = is_mirrored ? conjugate(value) : value;
      if (!program.is_factor_complex) return tile.block.load(kernel + g) * coefficient;
      return tile.load_listed(kernel, g) * coefficient;
    }));
  }

  FERRY_KERNEL int32_t mirror_place() const { return pass.place(k == 0 ? 0 : program.n - k); }

  // A real row is twice the real part of the sum over its columns. So the line Z of rows A and B
  // has A + iB at h, conj A + i conj B at -h, and the sum of the two where h is its own mirror.
  FERRY_KERNEL void pair() const {
    const int32_t column = program.from.index.find(0, k);
    const Parts<const Real> rows = tile.parts(program.from.values, line);
    const Value first = column < 0 ? Value{0, 0} : tile.load(rows.re + (2 * int64_t{column}));
    const Value second = column < 0 ? Value{0, 0} : tile.load(rows.im + (2 * int64_t{column}));
    if (k == 0 || 2 * k == program.n) return set({2 * first.re, 2 * second.re});
    set(first + quarter_turn<1>(second));
    tile.set(line, mirror_place(), conjugate(first) + quarter_turn<1>(conjugate(second)));
  }

  // The columns of two real rows, from their line Z: (Z[h] + conj Z[-h]) / 2 and (Z[h] - conj
  // Z[-h]) / 2i.
  FERRY_KERNEL void unpair() const {
    const int32_t column = program.to.index.find(0, k);
    if (column < 0) return;
    const Value here = Real{0.5} * get();
    const Value mirror = Real{0.5} * conjugate(tile.get(line, mirror_place()));
    const Parts<Real> rows = tile.parts(program.to.values, line);
    tile.store(rows.im + (2 * int64_t{column}), quarter_turn<-1>(here - mirror));
    tile.store(rows.re + (2 * int64_t{column}), here + mirror);
  }

  // The factor is a grid of the plan's type, or null for 1.
  template <bool conjugates>
  FERRY_KERNEL Value times_factor(Value value) const {
    if (program.factor.data == nullptr) return value;
    const Value factor =
        tile.load(tile.parts(program.factor, line), k * program.factor.layout.step);
    if (program.rows == Rows::paired) return {factor.re * value.re, factor.im * value.im};
    return (conjugates ? conjugate(factor) : factor) * value;
  }

  FERRY_KERNEL void load_grid() const {
    set(times_factor<true>(
        tile.load(tile.parts(program.dense, line), k * program.dense.layout.step)));
  }

  FERRY_KERNEL void store_grid() const {
    const Parts<Real> grid = tile.parts(program.dense, line);
    const int32_t at = k * program.dense.layout.step;
    const Value value = times_factor<false>(get());
    tile.store(grid, at, program.keep == 0 ? value : value + (program.keep * tile.load(grid, at)));
  }

  // Runs a formula of the toolkit on the spinor here.
  template <int32_t operation>
  FERRY_KERNEL void on_spinor(const Real *factor, Real (&result)[4]) const {
    const Value up = get();
    const Value down = tile.get(line + 1, pass.place(k));
    const toolkit::Band<Real> band{
        nullptr, result, factor, 0, operation == FERRY_TIMES_SPINOR ? 2 : 1, 1, 0, 1};
    band.template update_spinor<operation>(0, up.re, up.im, down.re, down.im);
  }

  FERRY_KERNEL void times_spinor() const {
    const Real *const first = tile.start(program.factor, tile.row(line)) + k;
    Real potential[4];
    FERRY_UNROLL
    for (int c = 0; c < 4; ++c) potential[c] = tile.block.load(first + (c * program.grid_reals));
    Real product[4]{};
    on_spinor<FERRY_TIMES_SPINOR>(potential, product);
    set({product[0], product[1]});
    tile.set(line + 1, pass.place(k), {product[2], product[3]});
  }

  FERRY_KERNEL void add_spinor() const {
    Real terms[4]{};
    on_spinor<FERRY_SQUARE_SPINOR>(nullptr, terms);
    FERRY_UNROLL
    for (int c = 0; c < 4; ++c) tile.add_to_sum(tile.sum_at(line, c, k), terms[c]);
  }

  // The dense side is the density here.
  FERRY_KERNEL void load_sums() const {
    const Parts<Real> density =
        tile.parts(program.dense, line, program.sums_per_line == 2 ? program.grid_reals : 0);
    tile.block.set(tile.sum_at(line, 0, k), tile.block.load(density.re + k));
    if (program.sums_per_line == 2)
      tile.block.set(tile.sum_at(line, 1, k), tile.block.load(density.im + k));
  }

  FERRY_KERNEL void store_sums() const {
    const Parts<Real> density =
        tile.parts(program.dense, line, program.sums_per_line == 2 ? program.grid_reals : 0);
    if (program.sums_per_line == 2)
      tile.block.store(density.im + k, tile.block.template get<Real>(tile.sum_at(line, 1, k)));
    tile.block.store(density.re + k, tile.block.template get<Real>(tile.sum_at(line, 0, k)));
  }
};

template <class Real, class Block>
FERRY_KERNEL void run_points(const Tile<Real, Block> &tile, const Phase &phase) {
  using At = Point<Real, Block>;
  const auto each = [&](int32_t lines_together, const auto &body) {
    tile.each(tile.lines / lines_together, phase,
              [&](const auto &here, const Phase &now, int32_t line, int32_t k) {
                body(At{here, here.program, now.pass, line * lines_together, k});
              });
  };
  switch (phase.kind) {
    case PhaseKind::load_list:
      return each(1, [](const At &at) { at.load_list(); });
    case PhaseKind::store_list:
      return each(1, [](const At &at) { at.store_list(); });
    case PhaseKind::filter:
      return each(1, [](const At &at) { at.filter(); });
    case PhaseKind::pair:
      return each(1, [](const At &at) { at.pair(); });
    case PhaseKind::unpair:
      return each(1, [](const At &at) { at.unpair(); });
    case PhaseKind::load_grid:
      return each(1, [](const At &at) { at.load_grid(); });
    case PhaseKind::store_grid:
      return each(1, [](const At &at) { at.store_grid(); });
    case PhaseKind::times_complex:
      return each(1, [](const At &at) { at.set(at.template times_factor<false>(at.get())); });
    case PhaseKind::times_spinor:
      return each(2, [](const At &at) { at.times_spinor(); });
    case PhaseKind::add_spinor:
      return each(2, [](const At &at) { at.add_spinor(); });
    case PhaseKind::load_sums:
      return each(1, [](const At &at) { at.load_sums(); });
    case PhaseKind::store_sums:
      return each(1, [](const At &at) { at.store_sums(); });
    case PhaseKind::butterflies:
      return;
  }
}

}  // namespace ferry::gpu::own
// NOLINTEND(*-c-arrays)
