// Exceptions inside the core, and their conversion to a status at the C boundary.
#pragma once

#include "vtable/invoke.hpp"

namespace ferry::core {

// No backend could be started. The fault is not that of the call that happened to come first.
class StartupError : public Error {
 public:
  using Failure::Failure;
};

// Records the exception in flight as the thread's last error.
ferry_status record_exception(const char *call) noexcept;

template <class Body>
ferry_status guarded(const char *call, const Body &body) noexcept {
  try {
    body();
    return FERRY_SUCCESS;
  } catch (...) {
    return record_exception(call);
  }
}

}  // namespace ferry::core
