// The fused, pruned plane-wave transform: PlaneStage on each plane, and StickStage on each tile.
//
// Between them the needed blocks lie in scratch as split elements, [tile][z][block in tile]. So a
// plane is a run of short stretches, and a tile is one stretch, which its queue then reuses.
#pragma once

#include <mutex>
#include <optional>

#include "host/pw/band_lanes.hpp"
#include "host/pw/plane_operators.hpp"
#include "host/pw/stick_stage.hpp"
#include "host/transform.hpp"

namespace ferry::host {

template <class Real>
class Exchange;

template <class Real>
class PlaneWave final : public WithOperators {
 public:
  PlaneWave(const Kernels<Real> &kernels, const toolkit::MillerList &list, int32_t kind,
            const PlaneShape &shape, const Columns &columns);

  // NOLINTNEXTLINE(portability-template-virtual-member-function): whole.cpp instantiates it
  void run(Direction direction, const ferry_work &work) const override;

  // These four are in whole_operators.cpp.
  void apply(const WithOperators &output_plan, const ferry_apply_args &args,
             double scale) const override;
  void add_density(const ferry_density_args &args, double scale) const override;
  void convolve(const ferry_convolve_args &args, double scale) const override;
  void exchange(const ferry_exchange_args &args, double scale) const override;

 private:
  [[nodiscard]] int64_t planes() const { return static_cast<int64_t>(tiles_.length); }
  [[nodiscard]] int64_t width() const { return static_cast<int64_t>(planes_.shape().width()); }
  // From one plane of a grid to the next, in points.
  [[nodiscard]] int64_t plane_distance() const {
    return planes_.shape().allocated[0] * planes_.shape().allocated[1];
  }
  [[nodiscard]] int64_t reals() const { return planes() * planes_.rows() * planes_.row_size(); }

  [[nodiscard]] ptrdiff_t block_offset(size_t block) const {
    return static_cast<ptrdiff_t>((block / tiles_.width * tiles_.stride()) +
                                  (block % tiles_.width * element_));
  }

  // A block as one end of a transform along z.
  template <class Number>
  [[nodiscard]] auto block_ends(Number *blocks, const Offsets &offsets) const {
    return [this, blocks, &offsets](size_t block) {
      return Elements<Number>{blocks + block_offset(block), offsets.data(), split};
    };
  }

  [[nodiscard]] BandPlane<Real> at_plane(int64_t z, Real *blocks, Real *work) const {
    return {planes_, blocks + (z * plane_step_), tiles_.size(), static_cast<ptrdiff_t>(plane_step_),
            work};
  }

  // The stages of one field. Each is the team's work, and the next needs a barrier first.
  void planes_forward(const Member &member, const Real *grid, const Real *partner, Real *blocks,
                      Real *work) const;
  void planes_backward(const Member &member, Real *blocks, const Real *partner, Real keep,
                       Real *grid, Real *work) const;
  void sticks_forward(const Member &member, Real *blocks, const Result<Real> &result,
                      Real *work) const;
  void sticks_backward(const Member &member, const Real *coefficients, Real scale, Real *blocks,
                       Real *work) const;
  // sticks_backward on each field of a band.
  void load_band(const Member &member, const Real *band, int64_t distance, int64_t fields,
                 Real *blocks, Real *work) const;
  void filter_sticks(const Member &member, const Real *kernel, bool is_complex, Real *blocks,
                     Real *work) const;

  // The first call makes it. Null if it does not suit this plan.
  const Exchange<Real> *fused_exchange() const;

  int32_t kind_;
  size_t element_;
  Tiles tiles_;
  size_t plane_step_;
  PlaneStage<Real> planes_;
  StickStage<Real> sticks_;
  Offsets from_blocks_;
  Offsets to_blocks_;
  std::unique_ptr<BandLanes<Real>> band_lanes_;  // for a small complex grid
  BlockNames names_;
  mutable std::mutex exchange_lock_;
  mutable std::optional<std::shared_ptr<const Exchange<Real>>> exchange_;
};

}  // namespace ferry::host
