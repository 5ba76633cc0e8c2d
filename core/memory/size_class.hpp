// Block sizes: multiples of 256 bytes up to 16 KiB, then 32 steps to each doubling. So a large
// block wastes at most 3.125%.
#pragma once

#include <bit>
#include <cstddef>

#include "toolkit/layout.hpp"

namespace ferry::core {

inline constexpr size_t block_alignment = 256;
inline constexpr size_t largest_block = toolkit::largest_array;
inline constexpr size_t classes_per_doubling = 32;

constexpr size_t size_class(size_t bytes) {
  const size_t last_unit = bytes == 0 ? 0 : (bytes - 1) / block_alignment;
  const auto shift = static_cast<size_t>(std::bit_width(last_unit / (2 * classes_per_doubling)));
  return (shift * classes_per_doubling) + (last_unit >> shift);
}

constexpr size_t class_bytes(size_t index) {
  const size_t shift = index < classes_per_doubling ? 0 : (index / classes_per_doubling) - 1;
  // NOLINTNEXTLINE(*.BitwiseShift): an index is under size_classes
  return ((index - (shift * classes_per_doubling) + 1) << shift) * block_alignment;
}

inline constexpr size_t size_classes = size_class(largest_block) + 1;

}  // namespace ferry::core
