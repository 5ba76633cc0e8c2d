// Where an operator's arithmetic runs on this rank, the host or the plan's device, and the arrays
// that it keeps there for one call.
#pragma once

#include "layers/mpi/plan.hpp"
#include "toolkit/operand.hpp"

namespace ferry::mpi {

// The arguments of ferry_pointwise for one field, or for the two of a spinor, which are
// consecutive.
struct Product {
  int32_t operation;
  const void *factor;
  const void *input;
  void *output;
  double keep = 0;
  double scale = 1;
};

class Site {
 public:
  // Where the plan's transforms run.
  Site(const Plan &plan, ferry_stream *stream);

  // This site if `array` is there, and otherwise the host.
  [[nodiscard]] Site beside(const void *array) const;

  [[nodiscard]] bool holds(const void *array) const;
  [[nodiscard]] Block borrow(int64_t bytes) const;

  // On this rank's planes, or on that many `grids` in a row, and on its list.
  void on_grid(const Product &product, int64_t grids = 1) const;
  void on_list(const Product &product) const;

 private:
  void run(ferry_pointwise_args args, const Product &product) const;

  const Plan *plan_;
  ferry_stream *stream_;
  bool is_device_;
};

// An array that the fields share, copied to a site once if it is not there already.
class Resident {
 public:
  Resident() = default;
  static Resident grid(const Site &site, const toolkit::Operand &array, int64_t grids = 1);
  static Resident list(const Site &site, const toolkit::Operand &array);

  [[nodiscard]] const void *get() const { return copy_ ? copy_.get() : given_; }

 private:
  Resident(const Site &site, const toolkit::Operand &array);

  const void *given_ = nullptr;
  Block copy_;
};

// The operation that copies an array, when its factor is null.
inline int32_t copy_of(const toolkit::Operand &array) {
  return array.layout.type.is_complex ? FERRY_TIMES_MIXED : FERRY_TIMES_REAL;
}

}  // namespace ferry::mpi
