// A device is *lost* once it has failed for good, or has refused a context where FERRY_BACKEND lets
// the host stand in. ferry then warns once, and leaves it alone unless the caller resets it.
#pragma once

#include <cstdint>

#include "runtime/error.hpp"

namespace ferry::core {

// A negative number is no device, and is never lost.
bool is_lost(int32_t device) noexcept;

// Tests a device on which something has just failed, and says whether it is lost.
bool notice_loss(int32_t device, const char *cause) noexcept;

// Throws the error of work that needs a lost device.
[[noreturn]] void throw_loss(int32_t device);

// Whether ferry has had a context on the device, which DeviceScope notes.
void note_context(int32_t device) noexcept;
bool has_had_context(int32_t device) noexcept;

inline bool is_lost_after(int32_t device, const Error &error) noexcept {
  return error.status() == FERRY_FAILURE && notice_loss(device, error.what());
}

// Runs `body`, and says whether the device has lasted. Any other failure is thrown.
template <class Body>
bool unless_lost(int32_t device, const Body &body) {
  if (is_lost(device)) return false;
  try {
    body();
    return true;
  } catch (const Error &error) {
    if (!is_lost_after(device, error)) throw;
    return false;
  }
}

}  // namespace ferry::core
