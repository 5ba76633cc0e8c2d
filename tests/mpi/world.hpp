// The job that a test runs in, and a transform shared out over it. Every rank runs every test, and
// knows the whole problem.
#pragma once

#include <ferry/mpi.hpp>
#include <memory>

#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

namespace ferry::test {

struct World {
  int rank;
  int size;
};

// Starts MPI on first use.
const World &world();

// In a test of a failure, the last rank is at fault.
inline bool is_culprit() {
  return world().rank == world().size - 1;
}
inline std::string culprit() {
  return "rank " + std::to_string(world().size - 1);
}

struct DestroyPlan {
  void operator()(ferry_mpi_plan *plan) const { ferry_mpi_plan_destroy(plan); }
};
using OwnedPlan = std::unique_ptr<ferry_mpi_plan, DestroyPlan>;

struct Problem {
  // The share that ferry proposes.
  static Problem proposed(const Dims &n, GList whole, int32_t kind, double weight = 1);

  // Shares of any size, many of them empty, with slabs in any order.
  static Problem scattered(const Dims &n, GList whole, int32_t kind, uint64_t seed);

  // The same list, with the grid cut into random blocks of rows.
  [[nodiscard]] Problem in_rows(uint64_t seed) const;

  [[nodiscard]] ferry_pw_desc whole_desc() const;
  [[nodiscard]] ferry_mpi_desc desc() const;
  [[nodiscard]] OwnedPlan plan(MPI_Comm comm = MPI_COMM_WORLD) const;

  [[nodiscard]] bool real() const { return kind != FERRY_PW_COMPLEX; }
  [[nodiscard]] int64_t rows() const { return row_count != 0 ? row_count : n[1]; }
  [[nodiscard]] int64_t slab_points() const { return n[0] * rows() * plane_count; }
  [[nodiscard]] bool single() const { return (flags & FERRY_SINGLE) != 0; }

  // With the padding.
  [[nodiscard]] Padding extents() const {
    return {std::max(n[0], padded_n[0]), std::max(rows(), padded_n[1])};
  }
  [[nodiscard]] int64_t slab_size() const { return extents()[0] * extents()[1] * plane_count; }

  // This rank's part of a whole grid, and of a whole list of coefficients.
  [[nodiscard]] Values slab_of(const Values &grid) const;
  [[nodiscard]] Values list_of(const Values &coefficients) const;

  Dims n;
  GList whole;
  int32_t kind;
  std::vector<int32_t> owners{};
  int64_t first_plane = 0;
  int64_t plane_count = 0;
  GList mine{};
  int32_t flags = 0;
  Padding padded_n{};
  int64_t first_row = 0;
  int64_t row_count = 0;
};

// Sets a variable while it lives.
class Setting {
 public:
  Setting(const char *name, const char *value) : name_(name) { setenv(name, value, 1); }
  ~Setting() { unsetenv(name_); }
  Setting(const Setting &) = delete;
  Setting &operator=(const Setting &) = delete;

 private:
  const char *name_;
};

inline Setting on_schedule(const char *name) {
  return {"FERRY_MPI_SCHEDULE", name};
}

inline int64_t on_all_ranks(int64_t value) {
  PMPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  return value;
}

// Over all ranks, so that one with a few values is not judged by chance.
double rms_difference(const Values &got, const Values &expected);

// Both directions, against the serial plan and against the definition. The seed picks the kinds of
// memory, the distances and the stream.
void check_transforms(const Problem &problem, ferry_mpi_plan *plan, uint64_t seed,
                      int64_t count = 1);

}  // namespace ferry::test
