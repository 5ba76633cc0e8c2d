// The distributed plan: a plane plan over every rank's sticks, the exchange, and a stick plan over
// this rank's. Making one is collective, and throws the same error on every rank.
#pragma once

#include "ferry/mpi.h"
#include "layers/mpi/block.hpp"
#include "layers/mpi/exchange.hpp"
#include "toolkit/layout.hpp"
#include "toolkit/options.hpp"

namespace ferry::mpi {

class Plan {
 public:
  Plan(const ferry_mpi_desc *given, std::shared_ptr<Communicator> comm);
  ~Plan();
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;

  // The plan at this address, or null if no live one is there. The address is not read.
  static const Plan *find(const void *address);

  [[nodiscard]] const Communicator &comm() const { return *comm_; }
  [[nodiscard]] int64_t number() const { return number_; }
  [[nodiscard]] const ferry_mpi_desc &desc() const { return desc_; }
  [[nodiscard]] int32_t device() const { return device_; }
  [[nodiscard]] bool is_on_device() const { return is_on_device_; }

  [[nodiscard]] bool is_real() const { return desc_.kind != FERRY_PW_COMPLEX; }
  [[nodiscard]] int64_t real_bytes() const {
    return toolkit::is_single(desc_) ? sizeof(float) : sizeof(double);
  }

  // This rank's share. The slab's size counts elements, with the padding.
  [[nodiscard]] bool has_points() const { return !shape_.space.is_empty(); }
  [[nodiscard]] bool has_vectors() const { return desc_.count > 0; }
  [[nodiscard]] int64_t slab_size() const { return shape_.space_distance; }
  [[nodiscard]] int64_t slab_bytes() const { return slab_size() * shape_.space.type.bytes(); }

  // One field of this rank's planes, and of its coefficients.
  [[nodiscard]] const toolkit::Shape &shape() const { return shape_; }

  // The plan that an operator's output_plan names, which may be this one. It refuses a wrong one.
  [[nodiscard]] const Plan &output_plan(const ferry_pw_plan *given) const;

  [[nodiscard]] ferry_plane_plan *plane_plan() const { return planes_->get(); }
  [[nodiscard]] ferry_stick_plan *stick_plan() const { return sticks_->get(); }
  [[nodiscard]] Exchange &exchange() const { return *exchange_; }

 private:
  // The two steps of creation: this rank's half, and then what depends on every rank's sticks.
  std::vector<StickClaim> prepare();
  void join(std::span<const Holding> ranks, std::span<const StickClaim> mine);

  std::shared_ptr<Communicator> comm_;
  int64_t number_ = 0;
  ferry_mpi_desc desc_{};  // without its list
  toolkit::Shape shape_{};
  int32_t device_ = 0;
  bool is_on_device_ = false;
  ferry_memtype memory_ = FERRY_MEMORY_PINNED;
  std::unique_ptr<StickPlan> sticks_;
  std::unique_ptr<PlanePlan> planes_;  // if this rank has any
  std::unique_ptr<Exchange> exchange_;
};

}  // namespace ferry::mpi
