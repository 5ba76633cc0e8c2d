// The distributed plan: a plane plan over every rank's sticks, the transpose, and a stick plan over
// this rank's. Making one is collective, and throws the same error on every rank.
//
// The caller's part of the grid is its *block*, and the planes that it transforms are its *slab*.
// They are the same, unless some rank holds only some rows of its planes.
#pragma once

#include "ferry/mpi.h"
#include "layers/mpi/plan/transpose.hpp"
#include "layers/mpi/wire/block.hpp"
#include "layers/mpi/wire/communicator.hpp"
#include "toolkit/description.hpp"
#include "toolkit/options.hpp"

namespace ferry::mpi {

class DistributedPlan {
 public:
  explicit DistributedPlan(std::shared_ptr<Communicator> comm) : comm_(std::move(comm)) {}
  ~DistributedPlan();
  DistributedPlan(const DistributedPlan &) = delete;
  DistributedPlan &operator=(const DistributedPlan &) = delete;

  // The collective part of making it. Messages count planes and rows from `origin`.
  void create(const ferry_mpi_desc &desc, int64_t origin);

  [[nodiscard]] bool is_made_from(const ferry_mpi_desc &desc) const;

  [[nodiscard]] Communicator &comm() const { return *comm_; }
  [[nodiscard]] int64_t number() const { return number_; }
  // With its rows and padding filled in.
  [[nodiscard]] const ferry_mpi_desc &desc() const { return desc_; }
  [[nodiscard]] int32_t device() const { return device_; }
  [[nodiscard]] bool is_on_device() const { return is_on_device_; }

  [[nodiscard]] bool is_real() const { return desc_.kind != FERRY_PW_COMPLEX; }
  [[nodiscard]] bool has_points() const { return !shape_.space.is_empty(); }
  [[nodiscard]] bool has_vectors() const { return desc_.count > 0; }

  // One field of this rank's block, and of its coefficients.
  [[nodiscard]] const toolkit::Shape &shape() const { return shape_; }

  // For each rank.
  [[nodiscard]] std::span<const Holding> holdings() const { return holdings_; }
  [[nodiscard]] std::span<const Box> slabs() const { return has_rows() ? slabs_ : blocks_; }
  [[nodiscard]] bool has_rows() const { return !slabs_.empty(); }
  [[nodiscard]] int64_t all_vectors() const { return all_vectors_; }
  [[nodiscard]] Tiling tiling(toolkit::Space space) const;

  // Consecutive grids on this rank's slab.
  [[nodiscard]] Layout slab_layout(bool is_complex, int64_t grids = 1) const;
  [[nodiscard]] int64_t slab_planes() const { return slabs()[comm_->rank()].planes; }

  // The plan that an operator's argument names, which may be this one. It refuses a wrong one.
  [[nodiscard]] const DistributedPlan &named(const ferry_pw_plan *given, const char *name) const;

  // Null if this rank's slab has no points.
  [[nodiscard]] ferry_plane_plan *plane_plan() const { return planes_ ? planes_->get() : nullptr; }
  [[nodiscard]] ferry_stick_plan *stick_plan() const { return sticks_->get(); }
  [[nodiscard]] const Transpose &transpose() const { return *transpose_; }

 private:
  [[nodiscard]] bool predates_a_reset() const;

  // The steps of creation: this rank's half, and then what depends on every rank's share.
  void check_share(int64_t origin);
  std::vector<StickClaim> prepare();
  void deal_slabs();
  void join(std::span<const StickClaim> mine, int64_t origin);

  std::shared_ptr<Communicator> comm_;
  int64_t number_ = 0;
  ferry_mpi_desc desc_{};
  std::vector<int32_t> miller_;  // at which desc_ points
  toolkit::Shape shape_{};
  int32_t device_ = 0;
  bool is_on_device_ = false;
  ferry_memtype memory_ = FERRY_MEMORY_PINNED;
  std::vector<Holding> holdings_;
  std::vector<Box> blocks_;
  std::vector<Box> lists_;
  std::vector<Box> slabs_;  // if they are not the blocks
  int64_t all_vectors_ = 0;
  PwPlan witness_;  // of one point and no G vectors
  std::unique_ptr<StickPlan> sticks_;
  std::unique_ptr<PlanePlan> planes_;
  std::unique_ptr<Transpose> transpose_;
};

}  // namespace ferry::mpi
