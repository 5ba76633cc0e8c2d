// The serial plans on the whole lists of a call's plans, for a rank that has bands.
#pragma once

#include "layers/mpi/bands/memory.hpp"
#include "layers/mpi/calls/site.hpp"

namespace ferry::mpi {

class Tables {
 public:
  // More than any backend's serial plans hold, with the copy of the list that the trials keep.
  static int64_t bytes_of(const Request &request);

  // Takes their room from the budget, and from the process's bound.
  void reserve(const Request &request, Budget &budget);
  [[nodiscard]] bool lacks(size_t plan) const {
    return rooms_[plan] && rooms_[plan]->tables.get() == nullptr;
  }
  void make(size_t plan, const Request &request, const Operand &miller);
  [[nodiscard]] std::array<ferry_pw_plan *, 3> plans() const;

 private:
  std::array<std::shared_ptr<Reserved>, 3> rooms_;
};

}  // namespace ferry::mpi
