#include "gpu/own/plan.hpp"

#include "toolkit/options.hpp"

namespace ferry::gpu::own {
namespace {

// In reals. Rows of scratch start on 128 bytes or more, so that a tile touches whole cache lines.
int64_t pitch_for(int64_t complex_values) {
  return 2 * ((complex_values + 15) / 16 * 16);
}

template <class Real>
bool is_aligned(const Real *data) {
  return reinterpret_cast<uintptr_t>(data) % sizeof(Complex<Real>) == 0;
}

template <class Real>
Array<const Real> read_only(const Array<Real> &array) {
  return {array.data, array.layout};
}

}  // namespace

template <class Real>
KernelPlan<Real>::KernelPlan(const ferry_pw_desc &desc, Style style)
    : is_real_(desc.kind != FERRY_PW_COMPLEX),
      list_weight_(desc.kind == FERRY_PW_REAL ? 0.5 : 1),
      allocated_(toolkit::allocated_extents(desc)),
      tuning_(style),
      selection_(tables_, desc) {
  std::vector<Complex<Real>> table;
  for (size_t axis = 0; axis < 3; ++axis) axes_[axis] = Axis::make(desc.n[axis], tuning_, table);
  if (!table.empty()) twiddles_ = tables_.add(table);
  tables_.upload();
}

template <class Real>
int64_t KernelPlan<Real>::stick_pitch() const {
  return pitch_for(selection_.sticks);
}

template <class Real>
int64_t KernelPlan<Real>::column_pitch() const {
  return pitch_for(int64_t{axes_[2].n} * selection_.columns);
}

template <class Real>
Stage<Real> KernelPlan<Real>::stage(size_t axis, int64_t rows, int64_t inner) const {
  Stage<Real> made(axes_[axis]);
  made.row_count = rows;
  made.inner = Divisor(inner);
  if (twiddles_.owner != nullptr) made.twiddles = twiddles_.get();
  made.from.index = made.to.index = selection_.index[axis];
  made.from.index.entries = made.to.index.entries = selection_.entries[axis].get();
  made.table_bytes = (selection_.entry_count[axis] * sizeof(int32_t)) +
                     (axes_[axis].twiddle_count * sizeof(Complex<Real>));
  return made;
}

// A stick's whole number is its inner part, since the divisor is more than any can be.
template <class Real>
Stage<Real> KernelPlan<Real>::along_z(const Step<Real> &step) const {
  Stage<Real> z = stage(2, selection_.sticks, int64_t{longest_line} * longest_line);
  z.list_weight = list_weight_;
  z.dense = {step.sticks,
             {.band = stick_reals(), .inner = 2, .step = static_cast<int32_t>(stick_pitch())}};
  return z;
}

template <class Real>
Stage<Real> KernelPlan<Real>::along_y(const Step<Real> &step) const {
  const int64_t columns = selection_.columns;
  Stage<Real> y = stage(1, axes_[2].n * columns, columns);
  y.to.values = {step.sticks, {.band = stick_reals(), .outer = stick_pitch()}};
  y.from.values = read_only(y.to.values);
  y.dense = {step.columns,
             {.band = column_reals(),
              .outer = 2 * columns,
              .inner = 2,
              .step = static_cast<int32_t>(column_pitch())}};
  return y;
}

template <class Real>
Stage<Real> KernelPlan<Real>::along_x(const Step<Real> &step, bool has_spinors) const {
  const int64_t field = column_reals();
  Stage<Real> x = stage(0, int64_t{axes_[1].n} * axes_[2].n, axes_[1].n);
  x.runs_along = true;
  if (is_real_) x.rows = Rows::paired;
  if (has_spinors) x.rows = Rows::spinors;
  x.grid_reals = allocated_[0] * allocated_[1] * axes_[2].n;
  x.to.values = {step.columns,
                 {.band = (has_spinors ? 2 : 1) * field,
                  .spin = field,
                  .outer = 2 * int64_t{selection_.columns},
                  .inner = column_pitch()}};
  x.from.values = read_only(x.to.values);
  return x;
}

template <class Real>
Port KernelPlan<Real>::port_for(const Real *grid) const {
  return !is_real_ && is_aligned(grid) ? Port::dense : Port::parts;
}

template <class Real>
Port KernelPlan<Real>::load_columns(Stage<Real> &x) const {
  if (!is_real_) return Port::sparse;
  x.on_frequencies(PhaseKind::pair);
  return Port::tile;
}

template <class Real>
void KernelPlan<Real>::store_columns(Stage<Real> &x) const {
  if (is_real_) x.on_frequencies(PhaseKind::unpair);
}

template <class Real>
void KernelPlan<Real>::list_to_sticks(const Step<Real> &step, Array<const Real> list,
                                      double scale) const {
  Stage<Real> z = along_z(step);
  z.from.values = list;
  const bool is_plain = !is_real_ && is_aligned(list.data);
  if (!is_plain) z.on_frequencies(PhaseKind::load_list);
  z.backward(is_plain ? Port::sparse : Port::tile, Port::dense);
  z.scale_by(scale);
  z.launch(step.fields, step.stream);
}

template <class Real>
void KernelPlan<Real>::sticks_to_list(const Step<Real> &step, Stage<Real> z, Array<Real> list,
                                      double scale) const {
  z.to.values = list;
  const bool is_plain =
      !is_real_ && is_aligned(list.data) && z.keep == 0 && z.factor.data == nullptr;
  z.forward(Port::dense, is_plain ? Port::sparse : Port::tile);
  z.scale_by(scale);
  if (!is_plain) z.on_frequencies(PhaseKind::store_list);
  z.launch(step.fields, step.stream);
}

template <class Real>
void KernelPlan<Real>::sticks_to_columns(const Step<Real> &step) const {
  Stage<Real> y = along_y(step);
  y.backward(Port::sparse, Port::dense);
  y.launch(step.fields, step.stream);
}

template <class Real>
void KernelPlan<Real>::columns_to_sticks(const Step<Real> &step) const {
  Stage<Real> y = along_y(step);
  y.forward(Port::dense, Port::sparse);
  y.launch(step.fields, step.stream);
}

template <class Real>
void KernelPlan<Real>::columns_to_grid(const Step<Real> &step, Array<Real> grid,
                                       const void *partner, double keep) const {
  Stage<Real> x = along_x(step);
  x.dense = grid;
  x.factor = shared_grid(static_cast<const Real *>(partner), width());
  x.keep = static_cast<Real>(keep);
  const bool is_plain = partner == nullptr && keep == 0;
  x.backward(load_columns(x), is_plain ? port_for(grid.data) : Port::tile);
  if (!is_plain) x.on_points(PhaseKind::store_grid);
  x.launch(step.fields, step.stream);
}

template <class Real>
void KernelPlan<Real>::grid_to_columns(const Step<Real> &step, Array<const Real> grid,
                                       const void *partner) const {
  Stage<Real> x = along_x(step);
  x.dense = {const_cast<Real *>(grid.data), grid.layout};
  x.factor = shared_grid(static_cast<const Real *>(partner), width());
  if (partner != nullptr) x.on_points(PhaseKind::load_grid);
  x.forward(partner == nullptr ? port_for(grid.data) : Port::tile, column_sink());
  store_columns(x);
  x.launch(step.fields, step.stream);
}

template class KernelPlan<double>;
template class KernelPlan<float>;

}  // namespace ferry::gpu::own
