// The test program stands between libferry_mpi and the two libraries that it calls, to count what
// passes and to make calls fail. Its all-to-alls are GPU-aware.
#pragma once

#include <cstdint>
#include <string>

#include "mpi/world.hpp"

namespace ferry::test {

struct Watch {
  int64_t transposes = 0;
  int64_t device_transposes = 0;
  int64_t bytes_sent = 0;  // to other ranks
  int64_t messages_sent = 0;
  int64_t agreements = 0;
  int64_t whole_lists = 0;    // that a serial plan was made for
  int64_t serial_fields = 0;  // that this rank has computed whole
  int64_t serial_pairs = 0;   // round trips of exchange, if each serves two pairs where it may
  int64_t bytes_between_nodes = 0;
  int64_t windows = 0;       // made, less those freed
  int64_t window_bytes = 0;  // that this rank has asked for last
  int64_t bytes_allocated = 0;
  int64_t duplicates = 0;
  int64_t frees = 0;
  int64_t host_grids = 0;  // that the plane plan was given
  const void *watched = nullptr;
  int64_t uses_of_watched = 0;  // by ferry_pointwise
  std::string failing{};        // a call of this name fails
  int64_t calls_before_failure = 0;
  // If this is not 0 the clock stands still, but for this long in each such field.
  int64_t nanoseconds_for_field = 0;
};

inline Watch watch;

// If this is set, it gives each rank's node for the communicators that ferry meets from then on.
inline int (*node_of)(int rank) = nullptr;

// All the ranks, on nodes of the test's choosing.
struct Cluster {
  explicit Cluster(int (*placement)(int rank)) {
    world();
    node_of = placement;
    PMPI_Comm_dup(MPI_COMM_WORLD, &comm);
  }
  ~Cluster() {
    if (comm != MPI_COMM_NULL) PMPI_Comm_free(&comm);
    node_of = nullptr;
  }
  Cluster(const Cluster &) = delete;
  Cluster &operator=(const Cluster &) = delete;

  MPI_Comm comm = MPI_COMM_NULL;
};

}  // namespace ferry::test
