// Whole fields, on the ranks that compute. What serves every band is held once on each node, in its
// window, and crosses between two nodes once. Without a window, each rank is a node of its own.
#pragma once

#include "layers/mpi/calls/regroup.hpp"

namespace ferry::mpi {

class Wholes {
 public:
  // A rank computes if its share is not 0. The site is the host.
  Wholes(const Site &site, std::span<const int64_t> shares);

  // Fields of which each rank has its own.
  Regroup &add_dealt(const Tiling &tiling, toolkit::ElementType type, const Script &script,
                     Regroup::Picks picks);
  // Adds the scripts that gather the caller's array. It gives the whole of that.
  Operand add_gathering(std::list<Script> &scripts, const Tiling &tiling, const Operand &callers);
  // Gives a whole array of zeros for this rank, and adds the scripts that add all such to the
  // caller's.
  Operand add_summing(std::list<Script> &scripts, const Tiling &tiling, const Operand &callers);

  // What the window must hold before the scripts run. One array of a call may use it.
  [[nodiscard]] int64_t window_bytes() const { return window_bytes_; }

 private:
  Regroup &add_common(const Script &script, const Tiling &tiling, const Operand &callers);

  Site site_;
  std::span<const int64_t> shares_;
  const Nodes &nodes_;
  size_t rank_;
  int64_t window_bytes_ = 0;
  std::list<std::vector<Box>> boxes_;  // at which the regroups point
  std::list<Regroup> regroups_;
  Held sum_;
};

}  // namespace ferry::mpi
