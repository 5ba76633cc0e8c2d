// Where an operator's arithmetic runs on this rank, the host or the plan's device, and the arrays
// that it keeps there for one call.
#pragma once

#include "layers/mpi/calls/request.hpp"

namespace ferry::mpi {

// The arguments of ferry_pointwise. The input and the output have the same fields, which are lists
// or grids with the same padding.
struct Product {
  int32_t operation;
  const void *factor;
  Operand input;
  Operand output;
  double keep = 0;
  double scale = 1;
};

// An array in a block of its own.
struct Held {
  Block block;
  Operand array;
};

// The bytes that a call may borrow. It runs out of memory once it has asked for more.
struct Budget {
  void spend(int64_t bytes);

  int64_t bound;
  int64_t spent = 0;
};

class Site {
 public:
  // Where the plan's transforms run, if the call needs the device, and otherwise the host. The core
  // then places each step that the host's arrays go through, and outlasts a card that fails.
  Site(const DistributedPlan &plan, const Request &request, Budget *budget = nullptr);

  [[nodiscard]] Site host() const;
  // This site if `array` is there, and otherwise the host.
  [[nodiscard]] Site beside(const Operand &array) const { return holds(array) ? *this : host(); }
  [[nodiscard]] const DistributedPlan &plan() const { return *plan_; }

  [[nodiscard]] bool holds(const Operand &array) const;
  [[nodiscard]] Held borrow(const Layout &layout) const;
  // The same list, in a copy here if it is elsewhere.
  [[nodiscard]] Held resident(const Operand &list) const;

  void run(const Product &product) const;
  // to = keep * to + from, where the two may differ in their padding and their memory.
  void add(const Operand &from, const Operand &to, double keep) const;

 private:
  const DistributedPlan *plan_;
  ferry_stream *stream_;
  Budget *budget_;
  bool is_device_;
};

}  // namespace ferry::mpi
