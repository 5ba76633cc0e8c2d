// Which ranks share a node, and the memory that they share: one MPI window for each communicator,
// as large as the largest array that a call has put there.
//
// Freeing a window is collective, and destroying a plan is not. So the window goes when the caller
// frees its communicator, and plans that outlive that one do without.
#pragma once

#include <span>
#include <vector>

#include "layers/mpi/wire/check.hpp"
#include "layers/mpi/wire/fault.hpp"

namespace ferry::mpi {

class Nodes {
 public:
  struct Seat {
    int node;   // its first rank
    int place;  // among the node's ranks
    int ranks;  // on the node
  };

  explicit Nodes(int ranks) : seats_(ranks) {}
  ~Nodes();
  Nodes(const Nodes &) = delete;
  Nodes &operator=(const Nodes &) = delete;

  // Collective. It takes no memory.
  void find(MPI_Comm comm);

  // For each rank.
  [[nodiscard]] std::span<const Seat> seats() const { return seats_; }
  // Things that are dealt in the order of these spread over the nodes, and over each node's ranks.
  [[nodiscard]] std::vector<uint32_t> turns() const;

  // These have the same answer on every rank.
  [[nodiscard]] bool can_share(int64_t bytes) const { return bytes < refused_; }
  [[nodiscard]] int64_t capacity() const { return capacity_; }

  // Collective. If any node lacks the memory, none has a window, and can_share says so.
  void grow(int64_t bytes);
  // Collective, and for good.
  void close() noexcept;
  [[nodiscard]] std::byte *memory() const { return memory_; }

  // Waits for the node's other ranks, whose writes are then seen. If any has failed, this one does.
  void meet(Fault &fault) const;

 private:
  void release() noexcept;

  MPI_Comm all_ = MPI_COMM_NULL;
  MPI_Comm node_ = MPI_COMM_NULL;
  std::vector<Seat> seats_;
  Seat own_{};
  MPI_Win window_ = MPI_WIN_NULL;
  std::byte *memory_ = nullptr;
  int64_t capacity_ = 0;
  int64_t refused_ = 0;  // the least size that is not worth asking for
};

}  // namespace ferry::mpi
