// Reading the plan options of a descriptor: its precision and its padding.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "ferry/plugin.h"

namespace ferry::toolkit {

template <class Desc>
bool is_single(const Desc &desc) {
  return (desc.flags & FERRY_SINGLE) != 0;
}

// Calls body(Real{}), where Real is the type of the descriptor's values.
template <class Desc, class Body>
auto with_precision(const Desc &desc, const Body &body) {
  return is_single(desc) ? body(float{}) : body(double{});
}

// The allocated extents of a grid or a plane along axes 0 and 1.
template <class Desc>
std::array<int64_t, 2> allocated_extents(const Desc &desc) {
  return {desc.padded_n[0] != 0 ? desc.padded_n[0] : desc.n[0],
          desc.padded_n[1] != 0 ? desc.padded_n[1] : desc.n[1]};
}

template <class Desc>
bool is_padded(const Desc &desc) {
  return allocated_extents(desc) != std::array{desc.n[0], desc.n[1]};
}

// What a group must take, to be handed this descriptor: FERRY_TAKES_ constants.
template <class Desc>
uint64_t demands_of(const Desc &desc) {
  // NOLINTNEXTLINE(misc-const-correctness): some descriptors add to it
  uint64_t demands = is_single(desc) ? FERRY_TAKES_SINGLE : FERRY_TAKES_DOUBLE;
  if constexpr (requires { desc.padded_n; }) demands |= is_padded(desc) ? FERRY_TAKES_PADDING : 0;
  if constexpr (std::is_same_v<Desc, ferry_fft_desc>)
    demands |= (desc.flags & FERRY_FFT_IDLE_LAST) != 0 ? FERRY_TAKES_IDLE_AXIS : 0;
  return demands;
}

// Both precisions, and padding.
inline constexpr uint64_t takes_all = FERRY_TAKES_DOUBLE | FERRY_TAKES_SINGLE | FERRY_TAKES_PADDING;

}  // namespace ferry::toolkit
