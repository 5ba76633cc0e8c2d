// A linear map between two arrays, run in either direction: an FFT, an index map, a plane-wave
// transform or one of its halves.
#pragma once

#include <algorithm>
#include <memory>

#include "memory/layout.hpp"
#include "memory/staging.hpp"
#include "toolkit/direction.hpp"

namespace ferry::core {

using toolkit::Direction;

struct Work {
  const void *input = nullptr;
  void *output = nullptr;
  int64_t count = 1;
  int64_t input_distance = 0;
  int64_t output_distance = 0;
  double scale = 1;
  ferry_stream stream;
};

// One field of each array. Forward goes from `space` to `frequency`.
struct Shape {
  Layout space;
  Layout frequency;

  [[nodiscard]] const Layout &input(Direction direction) const {
    return direction == Direction::forward ? space : frequency;
  }
  [[nodiscard]] const Layout &output(Direction direction) const {
    return direction == Direction::forward ? frequency : space;
  }
  [[nodiscard]] bool is_empty() const { return space.is_empty() || frequency.is_empty(); }

  // At most `most` of the work's fields, from `first` on.
  [[nodiscard]] Work part(Direction direction, Work work, int64_t first, int64_t most) const {
    work.count = std::min(most, work.count - first);
    work.input = static_cast<const std::byte *>(work.input) +
                 (first * work.input_distance * input(direction).element_bytes);
    work.output = static_cast<std::byte *>(work.output) +
                  (first * work.output_distance * output(direction).element_bytes);
    return work;
  }
};

class Operation {
 public:
  Operation() = default;
  Operation(const Operation &) = delete;
  Operation &operator=(const Operation &) = delete;
  virtual ~Operation() = default;

  // The work is checked and not empty, and its device is current. Its arrays may be any memory;
  // pageable ones are finished with on return.
  virtual void run(Direction direction, const Work &work) const = 0;

  // Where arrays should lie for the work to need no copies.
  [[nodiscard]] virtual Side side() const = 0;
};

using OperationPtr = std::unique_ptr<const Operation>;

}  // namespace ferry::core
