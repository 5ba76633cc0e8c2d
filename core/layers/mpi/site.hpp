// Where an operator's arithmetic runs on this rank, the host or the plan's device, and the arrays
// that it keeps there for one call.
#pragma once

#include "layers/mpi/plan.hpp"
#include "toolkit/operand.hpp"

namespace ferry::mpi {

using toolkit::Layout;
using toolkit::Operand;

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

class Site {
 public:
  // The host, or else where the plan's transforms run.
  Site(const Plan &plan, ferry_stream *stream, bool is_host);

  // Where the plan's transforms run, unless FERRY_PLACEMENT has a say in a call on these arrays.
  // The core then places each step that the host's arrays go through.
  static Site of_call(const Plan &plan, ferry_stream *stream, const toolkit::Operands &operands);

  // This site if `array` is there, and otherwise the host.
  [[nodiscard]] Site beside(const void *array) const;

  [[nodiscard]] bool holds(const void *array) const;
  [[nodiscard]] Held borrow(const Layout &layout) const;

  // The same array, with `distance` between its grids, in a copy here if it is not so already.
  [[nodiscard]] Held resident(const Operand &array, int64_t distance = 0) const;

  void run(const Product &product) const;
  // to = keep * to + from
  void add(const Operand &from, const Operand &to, double keep) const;

 private:
  const Plan *plan_;
  ferry_stream *stream_;
  bool is_device_;
};

}  // namespace ferry::mpi
