// How long unlike ranks take for a band. Every rank holds the same figures, since they change only
// once a call has succeeded on all.
#pragma once

#include <cstdint>
#include <vector>

#include "toolkit/lru.hpp"

namespace ferry::mpi {

struct Pace {
  // A device's first calls are slow, so the early ones are timed more often.
  [[nodiscard]] bool is_due() const {
    return calls % 256 == 0 || (calls < 256 && (calls & (calls + 1)) == 0);
  }

  int64_t key = -1;  // of the call, the grid and the kinds of rank
  int64_t calls = 0;
  std::vector<double> seconds{};  // for each rank. Like ranks have their mean.
};

using Paces = toolkit::Lru<int64_t, Pace>;

}  // namespace ferry::mpi
