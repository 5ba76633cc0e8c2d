#include "host/pw/whole.hpp"

#include "host/pw/real_weights.hpp"
#include "host/simd/choice.hpp"

namespace ferry::host {
namespace {

// The fused transform's lanes run along x and y, and need `width` points there. Where most would
// idle, the core does better to compose the plan from the plain FFT, which uses any long axis.
bool is_thin(const ferry_pw_desc &desc, size_t width) {
  constexpr int64_t many = 4096;
  const auto narrow = static_cast<size_t>(std::min(desc.n[0], desc.n[1]));
  const bool has_long_line = std::ranges::max(desc.n) > many;
  return desc.n[0] * desc.n[1] * desc.n[2] > many && narrow * (has_long_line ? 2 : 4) <= width;
}

}  // namespace

template <class Real>
PlaneWave<Real>::PlaneWave(const Kernels<Real> &kernels, const toolkit::MillerList &list,
                           int32_t kind, const PlaneShape &shape, const Columns &columns)
    : kind_(kind),
      element_(kernels.element_size()),
      tiles_(kernels.lanes, sizeof(Real), columns.blocks(), list.n()[2]),
      plane_step_(tiles_.width * element_),
      planes_(kernels, shape, columns, split, [&](size_t block) { return block_offset(block); }),
      sticks_(kernels, tiles_, true,
              select_from_planes(list, kind, tiles_.tiling,
                                 [&](int64_t g) {
                                   const Columns::Place place = columns.place(g);
                                   return tiles_.place(place.block, place.l,
                                                       value_in_lane(place.lane, kernels.lanes),
                                                       place.conjugate);
                                 })),
      from_blocks_(sticks_.fft().source_offsets(Strided{plane_step_})),
      to_blocks_(sticks_.fft().sink_offsets(Direction::backward, Strided{plane_step_})),
      band_lanes_(kind == FERRY_PW_COMPLEX
                      ? BandLanes<Real>::make(kernels, list, shape.allocated, columns.reach())
                      : nullptr),
      names_(columns.names()) {}

template <class Real>
void PlaneWave<Real>::run(Direction direction, const ferry_work &work) const {
  const auto scale = static_cast<Real>(work.scale * kind_factor(kind_, direction));
  const FieldNeeds needs{
      .points = reals(),
      .shared = tiles_.size(),
      .stages = {{{planes(), planes_.work_size()}, {sticks_.tiles(), sticks_.work_size()}}}};
  for_each_field<Real>(
      work.count, needs, [&](const Member &member, int64_t field, Real *blocks, Real *own) {
        if (direction == Direction::forward) {
          planes_forward(member, input_field<Real>(work, field, width()), nullptr, blocks, own);
          member.barrier();
          sticks_forward(member, blocks, {output_field<Real>(work, field, 2), scale}, own);
        } else {
          sticks_backward(member, input_field<Real>(work, field, 2), scale, blocks, own);
          member.barrier();
          planes_backward(member, blocks, nullptr, 0, output_field<Real>(work, field, width()),
                          own);
        }
      });
}

template <class Real>
void PlaneWave<Real>::planes_forward(const Member &member, const Real *grid, const Real *partner,
                                     Real *blocks, Real *work) const {
  const Share share = member.share(planes());
  if (!share.is_empty()) planes_.prepare(work);
  for (int64_t z = share.begin; z < share.end; ++z) {
    const int64_t at = z * plane_distance() * width();
    const BandPlane<Real> to = at_plane(z, blocks, work);
    partner != nullptr ? forward_with_partner(grid + at, partner + at, to)
                       : planes_.forward(grid + at, to.blocks, to.ahead, work);
  }
}

template <class Real>
void PlaneWave<Real>::planes_backward(const Member &member, Real *blocks, const Real *partner,
                                      Real keep, Real *grid, Real *work) const {
  const Share share = member.share(planes());
  if (!share.is_empty()) planes_.prepare(work);
  for (int64_t z = share.begin; z < share.end; ++z) {
    const int64_t at = z * plane_distance() * width();
    const BandPlane<Real> from = at_plane(z, blocks, work);
    if (partner == nullptr && keep == 0) {
      planes_.backward(from.blocks, from.ahead, grid + at, work);
    } else {
      backward_with_partner(from, partner != nullptr ? partner + at : nullptr, keep, grid + at);
    }
  }
}

template <class Real>
void PlaneWave<Real>::sticks_forward(const Member &member, Real *blocks, const Result<Real> &result,
                                     Real *work) const {
  sticks_.forward(member, block_ends<const Real>(blocks, from_blocks_), blocks, result, work);
}

template <class Real>
void PlaneWave<Real>::sticks_backward(const Member &member, const Real *coefficients, Real scale,
                                      Real *blocks, Real *work) const {
  sticks_.backward(member, coefficients, scale, blocks, block_ends(blocks, to_blocks_), work);
}

template class PlaneWave<float>;
template class PlaneWave<double>;

std::unique_ptr<Transform> make_transform(const ferry_pw_desc &desc) {
  return toolkit::with_precision(desc, [&]<class Real>(Real) -> std::unique_ptr<Transform> {
    const PlaneShape shape = plane_shape(desc);
    const Kernels<Real> &kernels = chosen_kernels<Real>();
    if (is_thin(desc, kernels.lanes * (shape.is_real ? 2 : 1))) {
      throw toolkit::Failure(FERRY_UNSUPPORTED, "the grid is too thin for the fused transform");
    }
    const toolkit::MillerList list(desc);
    return std::make_unique<PlaneWave<Real>>(kernels, list, desc.kind, shape,
                                             Columns(list, shape.is_real, kernels.lanes));
  });
}

}  // namespace ferry::host
