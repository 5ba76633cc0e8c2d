// The tables of a plane-wave plan on ferry's own kernel, and the stages that its calls are made of.
#pragma once

#include <array>

#include "gpu/own/selection.hpp"
#include "gpu/own/stage.hpp"

namespace ferry::gpu::own {

// Some fields of a batch, and the scratch that holds them between stages.
template <class Real>
struct Step {
  int64_t first;
  int64_t fields;
  Real *sticks;   // [field][z][stick]
  Real *columns;  // [field][y][z][column]
  void *stream;
};

template <class Real>
class KernelPlan {
 public:
  KernelPlan(const ferry_pw_desc &desc, Style style);

  // Reals in a point of the grid, and in one field of each kind of scratch.
  [[nodiscard]] int64_t width() const { return is_real_ ? 1 : 2; }
  [[nodiscard]] int64_t stick_reals() const { return axes_[2].n * stick_pitch(); }
  [[nodiscard]] int64_t column_reals() const { return axes_[1].n * column_pitch(); }

  [[nodiscard]] int64_t bands_in_a_step() const { return tuning_.bands; }

  // One grid for all bands, with the plan's padding and `reals` in each point.
  template <class T>
  [[nodiscard]] Array<T> shared_grid(T *data, int64_t reals) const {
    return {data,
            {.outer = reals * allocated_[0] * allocated_[1],
             .inner = reals * allocated_[0],
             .step = static_cast<int32_t>(reals)}};
  }

  // Each of these has its sides in scratch filled in, and no phases yet.
  [[nodiscard]] Stage<Real> along_z(const Step<Real> &step) const;
  [[nodiscard]] Stage<Real> along_y(const Step<Real> &step) const;
  [[nodiscard]] Stage<Real> along_x(const Step<Real> &step, bool has_spinors = false) const;

  // Where the x stage's passes find the columns, or leave them. Real rows need a phase of their
  // own.
  Port load_columns(Stage<Real> &x) const;
  [[nodiscard]] Port column_sink() const { return is_real_ ? Port::tile : Port::sparse; }
  void store_columns(Stage<Real> &x) const;

  // Each of these launches one stage. `partner` and `keep` are those of a convolution.
  void list_to_sticks(const Step<Real> &step, Array<const Real> list, double scale) const;
  void sticks_to_columns(const Step<Real> &step) const;
  void columns_to_grid(const Step<Real> &step, Array<Real> grid, const void *partner = nullptr,
                       double keep = 0) const;
  void grid_to_columns(const Step<Real> &step, Array<const Real> grid,
                       const void *partner = nullptr) const;
  void columns_to_sticks(const Step<Real> &step) const;

  // `z` comes from along_z, with apply's `keep` and diagonal if there are any.
  void sticks_to_list(const Step<Real> &step, Stage<Real> z, Array<Real> list, double scale) const;

 private:
  [[nodiscard]] Stage<Real> stage(size_t axis, int64_t rows, int64_t inner) const;
  [[nodiscard]] int64_t stick_pitch() const;
  [[nodiscard]] int64_t column_pitch() const;

  // How butterflies reach the caller's grid.
  [[nodiscard]] Port port_for(const Real *grid) const;

  bool is_real_;
  Real list_weight_;
  std::array<int64_t, 2> allocated_;
  Tuning tuning_;
  DeviceTables tables_;
  Selection selection_;
  std::array<Axis, 3> axes_;
  DeviceTables::Table<Complex<Real>> twiddles_;  // with no owner if there are none
};

}  // namespace ferry::gpu::own
