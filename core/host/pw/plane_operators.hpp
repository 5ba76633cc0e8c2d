// What the operators do to one z plane, between its blocks and without storing it. Each strip goes
// to real space, meets the potential, density or partner there, and is done with while it is in
// cache.
//
// A real factor meets a plain field in registers. Every other case goes through the stage's
// `values`, and the pointwise kernels.
#pragma once

#include "host/pw/plane_stage.hpp"

namespace ferry::host {

// One band at one plane. Steps go from its up field to its down field, and count reals.
template <class Real>
struct BandPlane {
  const PlaneStage<Real> &stage;
  Real *blocks;
  size_t blocks_step;
  ptrdiff_t ahead;  // to the blocks of the next plane
  Real *work;       // the stage's, for each field
};

// One plane of a shared grid. For a spinor, the next of its four grids is `step` on.
template <class Real>
struct FactorPlane {
  Real *data;
  int32_t kind;
  int64_t step;
};

// `from` and `to` may be the same.
template <class Real>
void apply_to_plane(const BandPlane<Real> &from, const BandPlane<Real> &to,
                    const FactorPlane<const Real> &potential);

// With `prefetches`, the density's next plane is fetched meanwhile.
template <class Real>
void add_squares_of_plane(const BandPlane<Real> &from, const FactorPlane<Real> &density,
                          Real weight, bool prefetches);

// blocks = forward(conj(partner) * plane)
template <class Real>
void forward_with_partner(const Real *plane, const Real *partner, const BandPlane<Real> &to);

// plane = keep * plane + partner * backward(blocks), where the partner may be null.
template <class Real>
void backward_with_partner(const BandPlane<Real> &from, const Real *partner, Real keep,
                           Real *plane);

}  // namespace ferry::host
