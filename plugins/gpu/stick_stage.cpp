#include "gpu/stick_stage.hpp"

#include <algorithm>
#include <bit>

#include "gpu/context.hpp"

namespace ferry::gpu {
namespace {

// A vendor's plan is made for one number of lines. Rounding up, by a sixteenth at most, lets the
// lists of hundreds of k points share a few.
int64_t lines_for(int64_t sticks) {
  const int64_t step = std::max<int64_t>(std::bit_floor(static_cast<uint64_t>(sticks / 16)), 1);
  return (sticks + step - 1) / step * step;
}

toolkit::BoxMap padded(toolkit::BoxMap map, int64_t cells) {
  map.cells = cells;
  return map;
}

}  // namespace

// The routes differ only in these bytes of a round trip, counted for each plane:
//
//   unpruned   two passes along z, each reading and writing every cell          4 cells
//   pruned     two turns and two passes over the lines, and clearing them once  9 lines
//
// Real planes with an odd number of points would also be copied each way, to align them, which
// costs the whole of what pruning can save.
std::vector<int32_t> sticks_worth_pruning_to(const ferry_pw_desc &desc) {
  const toolkit::MillerList list(desc);
  const auto &n = list.n();
  const bool real = desc.kind != FERRY_PW_COMPLEX;
  if (n[2] == 1 || (real && n[0] * n[1] % 2 != 0)) return {};
  const int64_t row = real ? (n[0] / 2) + 1 : n[0];
  const int64_t cells = row * n[1];
  const auto in_plane = [&](const toolkit::Cell &cell) {
    return cell[0] < row ? cell[0] + (row * cell[1]) : cells;
  };
  std::vector<bool> is_used(cells);
  for (int64_t g = 0; g < list.size(); ++g)
    is_used[std::min(in_plane(list[g]), real ? in_plane(list.mirror(list[g])) : cells)] = true;
  std::vector<int32_t> sticks;
  for (int64_t cell = 0; cell < cells; ++cell) {
    if (!is_used[cell]) continue;
    sticks.insert(sticks.end(),
                  {static_cast<int32_t>(cell % row), static_cast<int32_t>(cell / row)});
  }
  if (9 * lines_for(std::ssize(sticks) / 2) >= 4 * cells) return {};
  return sticks;
}

template <class Real>
StickStage<Real>::StickStage(DeviceTables &tables, const ferry_stick_desc &desc,
                             const toolkit::BoxMap &in_plane)
    : planes_(desc.n[2]),
      sticks_(desc.stick_count),
      lines_(lines_for(desc.stick_count)),
      scatter_factor_(toolkit::stick_scatter_factor(desc.kind)),
      along_z_({planes_, 1, 1}, false),
      turn_(tables, in_plane.descriptor()),
      map_(tables, padded(toolkit::stick_map(desc), lines_ * planes_).descriptor()) {}

template <class Real>
void StickStage<Real>::gather(const Real *box, Real *list, int64_t fields,
                              const Distances &distances, double scale, void *stream) const {
  const Scratch<Real> both(2 * half_reals(fields), stream);
  Real *const sticks = both.data();
  Real *const spectra = sticks + half_reals(fields);
  for (int64_t field = 0; field < fields && lines_ > sticks_ && vendor::mixes_members(); ++field) {
    vendor::fill(sticks + (field * field_reals()) + (2 * sticks_ * planes_), 0,
                 2 * (lines_ - sticks_) * planes_ * sizeof(Real), handle_of(stream));
  }
  turn_.gather(box, sticks, fields, {distances.box, field_reals()}, 1, stream, planes_);
  along_z_.forward(sticks, along_z_.packed_signal(), spectra, fields * lines_, stream);
  map_.gather(spectra, list, fields, {field_reals(), distances.list}, scale, stream);
}

template <class Real>
void StickStage<Real>::scatter(const Real *list, Real *box, int64_t fields,
                               const Distances &distances, double scale, void *stream) const {
  const Scratch<Real> both(2 * half_reals(fields), stream);
  Real *const sticks = both.data();
  Real *const spectra = sticks + half_reals(fields);
  map_.scatter(list, spectra, fields, {field_reals(), distances.list}, scale * scatter_factor_,
               stream);
  along_z_.backward(spectra, sticks, along_z_.packed_signal(), fields * lines_, stream);
  turn_.scatter(sticks, box, fields, {distances.box, field_reals()}, 1, stream, planes_);
}

template class StickStage<double>;
template class StickStage<float>;

}  // namespace ferry::gpu
