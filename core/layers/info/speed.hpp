// ferry-info --speed.
#pragma once

#include <cstdint>

namespace ferry::info {

// Makes the usual calls on a cubic grid, with host arrays and with device arrays, so that ferry
// holds its trials. ferry_report then has what they found.
void provoke_trials(int64_t length);

}  // namespace ferry::info
