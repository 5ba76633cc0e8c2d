// A linear map between two arrays, run in either direction: an FFT, an index map, a plane-wave
// transform or one of its halves.
#pragma once

#include <memory>
#include <string>

#include "toolkit/direction.hpp"
#include "transform/calls/call.hpp"

namespace ferry::core {

using toolkit::Direction;

using toolkit::Shape;

// A backend's plan, and its operators if they take that plan.
struct OwnOperators {
  const ferry_operator_group *group = nullptr;
  const ferry_plane_operator_group *on_planes = nullptr;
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

  // How the work is done, in a few words for ferry-info.
  [[nodiscard]] virtual std::string route() const = 0;

  [[nodiscard]] virtual OwnOperators own_operators() const { return {}; }
};

inline constexpr const char *own_route = "own";
inline constexpr const char *staged_route = "staged through the host";

using OperationPtr = std::unique_ptr<const Operation>;

}  // namespace ferry::core
