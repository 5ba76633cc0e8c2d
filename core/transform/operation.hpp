// A linear map between two arrays, run in either direction: an FFT, an index map, a plane-wave
// transform or one of its halves.
#pragma once

#include <memory>

#include "toolkit/direction.hpp"
#include "transform/call.hpp"

namespace ferry::core {

using toolkit::Direction;

// One field of each array. Forward goes from `space` to `frequency`.
struct Shape {
  Layout space;
  Layout frequency;
  // From one grid or plane to the next when they are consecutive, with their padding.
  int64_t space_distance = 0;

  [[nodiscard]] const Layout &input(Direction direction) const {
    return direction == Direction::forward ? space : frequency;
  }
  [[nodiscard]] const Layout &output(Direction direction) const {
    return direction == Direction::forward ? frequency : space;
  }
  [[nodiscard]] bool is_empty() const { return space.is_empty() || frequency.is_empty(); }
};

// A backend's plan, and its operators if they take that plan.
struct OwnOperators {
  const ferry_operator_group *group = nullptr;
  void *plan = nullptr;
};

class Operation {
 public:
  Operation() = default;
  Operation(const Operation &) = delete;
  Operation &operator=(const Operation &) = delete;
  virtual ~Operation() = default;

  // The call is checked and not empty, and its device is current. Its input and output may be any
  // memory; pageable ones are finished with on return.
  virtual void run(Direction direction, const Call &call) const = 0;

  // Where arrays should lie for the work to need no copies.
  [[nodiscard]] virtual Side side() const = 0;

  [[nodiscard]] virtual OwnOperators own_operators() const { return {}; }
};

using OperationPtr = std::unique_ptr<const Operation>;

}  // namespace ferry::core
