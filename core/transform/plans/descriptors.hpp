// Checking the public descriptors. Each `checked` returns one that backends can trust, or throws
// with the value at fault.
#pragma once

#include <optional>

#include "ferry/ferry.h"
#include "transform/plans/operation.hpp"

namespace ferry::core {

// With its map's descriptor checked too, and n = 1 past the rank.
struct CheckedPartial {
  ferry_partial_desc desc;
  std::optional<ferry_map_desc> map;
};

// They also fill in packed strides and padded_n, and set n = 1 past the rank.
ferry_fft_desc checked(const ferry_fft_desc *given);
ferry_map_desc checked(const ferry_map_desc *given);
ferry_pw_desc checked(const ferry_pw_desc *given);
ferry_plane_desc checked(const ferry_plane_desc *given);
ferry_stick_desc checked(const ferry_stick_desc *given);
CheckedPartial checked(const ferry_partial_desc *given);
ferry_pointwise_args checked(const ferry_pointwise_args *given);

Shape shape_of(const ferry_fft_desc &desc);
Shape shape_of(const ferry_map_desc &desc);
Shape shape_of(const ferry_pw_desc &desc);
Shape shape_of(const ferry_plane_desc &desc);
Shape shape_of(const ferry_stick_desc &desc);
Shape shape_of(const CheckedPartial &partial);

}  // namespace ferry::core
