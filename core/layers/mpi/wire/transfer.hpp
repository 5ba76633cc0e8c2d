// One all-to-all, which also tells each rank whether it can trust what has arrived.
//
// A rank that has failed still sends its messages, so that none waits for ever. It starts each with
// a *mark*: a signalling NaN, which no arithmetic gives. A rank that receives one fails in turn.
#pragma once

#include <vector>

#include "layers/mpi/wire/check.hpp"
#include "layers/mpi/wire/fault.hpp"
#include "toolkit/layout.hpp"

namespace ferry::mpi {

// Refuses an array that is too long for MPI's counts.
void check_countable(int64_t values);

class Transfer {
 public:
  // The messages in one direction, in memory of ferry's own. Counts and offsets are in values.
  struct Messages {
    void set(size_t peer, int64_t offset, int64_t count) {
      offsets[peer] = static_cast<int>(offset);
      counts[peer] = static_cast<int>(count);
    }

    std::byte *data = nullptr;
    std::vector<int> counts;
    std::vector<int> offsets;
  };

  explicit Transfer(int ranks);

  // Fill these in before each start.
  Messages sent;
  Messages received;
  toolkit::ElementType type;
  // Set on every rank if some rank's messages are in device memory, where no mark can be written or
  // read. A reduction then travels beside them.
  bool has_status_apart = false;

  // Each must be followed by the other. Without `overlaps`, the first does all the waiting.
  void start(MPI_Comm comm, bool overlaps, Fault &fault);
  void finish(Fault &fault);

 private:
  [[nodiscard]] bool has_mark() const;

  std::array<MPI_Request, 2> requests_{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  int some_rank_has_failed_ = 0;
};

}  // namespace ferry::mpi
