// The shape of a strided array: up to three axes, and a batch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "toolkit/direction.hpp"

namespace ferry::toolkit {

// The most bytes in an array, or in a block of the pool.
inline constexpr size_t largest_array = size_t{1} << 48;

// A real or complex number, in either precision.
struct ElementType {
  bool is_single = false;
  bool is_complex = true;

  [[nodiscard]] int64_t real_bytes() const { return is_single ? 4 : 8; }
  [[nodiscard]] int64_t bytes() const { return real_bytes() * (is_complex ? 2 : 1); }
  [[nodiscard]] ElementType as(bool complex) const { return {is_single, complex}; }
};

struct Layout {
  struct Axis {
    int64_t extent = 1;
    int64_t stride = 0;  // in elements
  };
  static constexpr size_t batch = 3;

  ElementType type;
  std::array<Axis, 4> axes;

  static Layout packed(ElementType type, int64_t elements);
  // A grid of n points, in an array whose first two extents are `allocated`.
  static Layout grid(ElementType type, const std::array<int64_t, 3> &n,
                     const std::array<int64_t, 2> &allocated);

  [[nodiscard]] Layout repeated(int64_t count, int64_t distance) const;
  [[nodiscard]] Layout one_field() const { return repeated(1, 0); }
  [[nodiscard]] int64_t distance() const { return axes[batch].stride; }

  // Refuses a layout that reaches one element twice, or is too long to address. The functions below
  // take a checked one.
  void check(const char *name) const;

  // The same extents with no gaps, and axis 0 fastest.
  [[nodiscard]] Layout without_gaps() const;

  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] int64_t elements() const;
  // From the first element to the last, gaps included.
  [[nodiscard]] int64_t span() const;
  [[nodiscard]] size_t span_bytes() const { return span() * type.bytes(); }
  // Whether each field ends before the next begins.
  [[nodiscard]] bool has_fields_apart() const;
};

// One field of each array of a plan. Forward goes from `space` to `frequency`.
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

// The stretches of elements that are contiguous in both of two layouts with the same extents.
class Runs {
 public:
  Runs(const Layout &a, const Layout &b);

  [[nodiscard]] int64_t count() const { return count_; }
  // All have this length.
  [[nodiscard]] size_t bytes() const { return bytes_; }

  // Offsets are in bytes.
  void for_each(const std::function<void(size_t in_a, size_t in_b)> &visit) const;

 private:
  struct Repeat {
    int64_t extent;
    int64_t a_bytes;
    int64_t b_bytes;
  };

  std::array<Repeat, 4> repeats_{};
  int64_t count_ = 1;
  int64_t bytes_;
};

}  // namespace ferry::toolkit
