// Each pw_gpu_* pair as one native plan.
#pragma once

#include <array>
#include <ferry/ferry.hpp>
#include <span>
#include <variant>

#include "toolkit/direction.hpp"

namespace ferry::cp2k {

// In the terms of ferry/partial.h. It is not empty.
struct Shape {
  int64_t lines;
  int64_t rank;
  std::array<int64_t, 3> n;  // 1 past the rank
  int32_t kind;
  int maps = 0;  // blocks in the map, if there is one

  auto operator<=>(const Shape &) const = default;
};

class Transform {
 public:
  // Refuses a bad map in CP2K's terms.
  Transform(const Shape &shape, std::span<const int> map);

  void run(toolkit::Direction direction, const double *input, double *output, double scale) const;

 private:
  std::variant<PwPlan, PartialPlan> plan_;
};

}  // namespace ferry::cp2k
