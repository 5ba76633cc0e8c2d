// The transform groups, and pointwise arithmetic.
#pragma once

#include "ferry/plugin.h"

namespace ferry::gpu {

extern const ferry_fft_group fft_group;
extern const ferry_map_group map_group;
extern const ferry_pw_group pw_group;
extern const ferry_halves_group halves_group;
extern const ferry_pointwise_group pointwise_group;

}  // namespace ferry::gpu
