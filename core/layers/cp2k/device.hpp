// CP2K's choice of device, which becomes ferry's when it is next needed.
#pragma once

#include <cstdint>

namespace ferry::cp2k {

// Returns the device that ferry will now use.
int32_t apply_chosen_device();

// Also makes it the vendor's current device on this thread.
int32_t activate_chosen_device();

}  // namespace ferry::cp2k
