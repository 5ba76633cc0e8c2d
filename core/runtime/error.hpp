// Exceptions inside the core, and their conversion to a status at the C boundary.
#pragma once

#include "toolkit/refusal.hpp"

namespace ferry::core {

using Error = toolkit::Failure;
using toolkit::fail;
using toolkit::refuse;
using toolkit::require;

// No backend could be started. The fault is not that of the call that happened to come first.
class StartupError : public Error {
 public:
  using Failure::Failure;
};

// A backend's text is kept apart from ferry_last_error, as the core may yet recover.
ferry_status note_backend_failure(ferry_status status, const char *message) noexcept;
[[noreturn]] void throw_backend_failure(ferry_status status);

inline void check(ferry_status status) {
  if (status != FERRY_SUCCESS) throw_backend_failure(status);
}

// Calls a table entry with its group's context, and throws if it fails.
template <class Group, class Entry, class... Args>
void invoke(const Group *group, Entry Group::*entry, Args... args) {
  check((group->*entry)(group->context, args...));
}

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
