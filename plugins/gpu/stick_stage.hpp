// The transform along z of only those sticks that hold a G vector:
//
//   box [z][cell]  <- turn ->  [stick][z]  <- vendor's FFT ->  [stick][l]  <- map ->  list
//
// The box has been transformed along x and y. For a real grid only one stick of each pair (h, k),
// (-h, -k) is transformed, and the turn writes its conjugate into the other, so each plane is
// exactly Hermitian.
#pragma once

#include <vector>

#include "gpu/dense_fft.hpp"
#include "gpu/device_map.hpp"
#include "toolkit/box_map.hpp"

namespace ferry::gpu {

// The list's sticks as (h, k) pairs in the box's order, or none if one 3D transform moves fewer
// bytes.
std::vector<int32_t> sticks_worth_pruning_to(const ferry_pw_desc &desc);

template <class Real>
class StickStage {
 public:
  // `in_plane` maps one plane of the box to the sticks. Declines sticks of one point.
  StickStage(DeviceTables &tables, const ferry_stick_desc &desc, const toolkit::BoxMap &in_plane);

  // As a DeviceMap's. The fields' boxes are consecutive.
  void gather(const Real *box, Real *list, int64_t fields, const Distances &distances, double scale,
              void *stream) const;
  void scatter(const Real *list, Real *box, int64_t fields, const Distances &distances,
               double scale, void *stream) const;

 private:
  [[nodiscard]] int64_t field_reals() const { return 2 * lines_ * planes_; }

  // Half of the scratch, rounded up so that the second half starts on 16 bytes.
  [[nodiscard]] int64_t half_reals(int64_t fields) const {
    return ((fields * field_reals()) + 3) / 4 * 4;
  }

  int64_t planes_;
  int64_t sticks_;
  int64_t lines_;  // of one field: its sticks, then some whose results are never read
  double scatter_factor_;
  DenseFft<Real> along_z_;
  DeviceMap<Real> turn_;
  DeviceMap<Real> map_;
};

}  // namespace ferry::gpu
