// What this process spends on whole lists and whole grids, over all its plans.
// FERRY_MPI_BAND_MEMORY bounds the sum, and the tables that have lain idle for longest go first.
#pragma once

#include <ferry/ferry.hpp>
#include <memory>

namespace ferry::mpi {

// Room for a serial plan on the whole list of one distributed plan, or for one call's arrays.
struct Reserved {
  explicit Reserved(int64_t size);
  ~Reserved();
  Reserved(const Reserved &) = delete;
  Reserved &operator=(const Reserved &) = delete;

  int64_t bytes;
  PwPlan tables;  // empty until they are made
};

// It is in use while the pointer is held. An owner, which is that plan or null, gets the room
// that it had before, if that is still there. Null means that the bound leaves too little.
std::shared_ptr<Reserved> reserve(const void *owner, int64_t bytes, int64_t bound);

void forget_tables(const void *owner) noexcept;

}  // namespace ferry::mpi
