// The C++20 API of mpi.h.
#ifndef FERRY_MPI_HPP
#define FERRY_MPI_HPP

#include <ferry/mpi.h>

#include <ferry/ferry.hpp>

namespace ferry {

// This rank's part of the grid, as in ferry_mpi_desc.
struct GridBlock {
  int64_t first_plane = 0;  // counted from 0
  int64_t plane_count = 0;  // which may be 0
  int64_t first_row = 0;    // counted from 0
  int64_t row_count = 0;    // 0 means all rows
};

// Owns this rank's part of a distributed plan. It has the calls of a PwPlan, on this rank's arrays.
// Each is collective, and throws on every rank if any refuses its arrays.
class MpiPlan : public PlaneWaves<MpiPlan, ferry_mpi_plan, ferry_mpi_plan_destroy> {
 public:
  // Holds no plan, until `update` makes one.
  MpiPlan() = default;

  // Makes a plan, from the members of ferry_mpi_desc.
  MpiPlan(const std::array<int64_t, 3> &n, const GridBlock &block, std::span<const Miller> miller,
          int32_t kind, MPI_Comm comm, int32_t flags = 0, const Padding &padded_n = {}) {
    make(ferry_mpi_plan_create,
         detail::describe_list<ferry_mpi_desc>(n, miller, kind, flags, padded_n), block, comm);
  }

  // Makes the plan fit these, with ferry_mpi_plan_update. Call it before each use of a list that
  // may change.
  void update(const std::array<int64_t, 3> &n, const GridBlock &block,
              std::span<const Miller> miller, int32_t kind, MPI_Comm comm, int32_t flags = 0,
              const Padding &padded_n = {}) {
    make(ferry_mpi_plan_update,
         detail::describe_list<ferry_mpi_desc>(n, miller, kind, flags, padded_n), block, comm);
  }

 private:
  friend PlaneWaves;

  struct Calls {
    static constexpr auto forward = ferry_mpi_forward;
    static constexpr auto backward = ferry_mpi_backward;
    static constexpr auto forward_many = ferry_mpi_forward_many;
    static constexpr auto backward_many = ferry_mpi_backward_many;
    static constexpr auto apply = ferry_mpi_apply;
    static constexpr auto add_density = ferry_mpi_add_density;
    static constexpr auto convolve = ferry_mpi_convolve;
    static constexpr auto exchange = ferry_mpi_exchange;
    static void refuse(ferry_mpi_plan *plan, const std::exception &error) {
      ferry_set_last_error(FERRY_INVALID_ARGUMENT, error.what());
      check(ferry_mpi_withdraw(plan, MPI_COMM_NULL));
    }
  };

  void make(decltype(ferry_mpi_plan_create) &call, ferry_mpi_desc desc, const GridBlock &block,
            MPI_Comm comm) {
    desc.first_plane = block.first_plane;
    desc.plane_count = block.plane_count;
    desc.first_row = block.first_row;
    desc.row_count = block.row_count;
    replace(call, &desc, comm);
    set_fields(desc, block.row_count != 0 ? block.row_count : desc.n[1], block.plane_count);
  }
};

}  // namespace ferry

#endif
