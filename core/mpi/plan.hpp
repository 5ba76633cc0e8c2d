// The distributed plan: a plane plan over every rank's sticks, the exchange, and a stick plan over
// this rank's. Its calls are collective, and throw the same error on every rank.
#pragma once

#include "ferry/mpi.h"
#include "mpi/exchange.hpp"

namespace ferry::mpi {

// Fields of one kind in the caller's memory. Backward does not write coefficients, nor forward
// planes.
struct Fields {
  void *data;
  int64_t distance;
};

struct Work {
  toolkit::Direction direction;
  int64_t count;
  Fields planes;
  Fields coefficients;
  double scale;
  ferry_stream *stream;
};

class Plan {
 public:
  Plan(const ferry_mpi_desc *given, std::shared_ptr<Communicator> comm);

  void run(const Work &work);

  [[nodiscard]] const Communicator &comm() const { return *comm_; }

 private:
  // The two steps of creation: this rank's half, and then what depends on every rank's sticks.
  std::vector<StickClaim> prepare();
  void join(std::span<const Holding> ranks, std::span<const StickClaim> mine);

  void check_arrays(const Work &work) const;

  // Fields `first` to `first + count`, between the caller's array and the exchange's.
  void run_planes(const Work &work, int64_t first, int64_t count, Complex *slab) const;
  void run_sticks(const Work &work, int64_t first, int64_t count, Complex *all) const;

  std::shared_ptr<Communicator> comm_;
  int64_t number_ = 0;
  ferry_mpi_desc desc_{};  // without its list
  int64_t slab_points_ = 0;
  int64_t point_bytes_ = 0;
  int32_t device_ = 0;
  ferry_memtype memory_ = FERRY_MEMORY_PINNED;
  std::unique_ptr<StickPlan> sticks_;
  std::unique_ptr<PlanePlan> planes_;  // if this rank has any
  std::unique_ptr<Exchange> exchange_;
};

}  // namespace ferry::mpi
