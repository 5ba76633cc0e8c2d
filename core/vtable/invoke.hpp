// Calling an entry of the table. One that fails leaves a text, which becomes an exception here.
#pragma once

#include "toolkit/refusal.hpp"

namespace ferry::core {

using Error = toolkit::Failure;
using toolkit::fail;
using toolkit::refuse;
using toolkit::require;

// The `fail` service. Its text is kept apart from ferry_last_error, as the core may yet recover.
ferry_status note_backend_failure(ferry_status status, const char *message) noexcept;
[[noreturn]] void throw_backend_failure(ferry_status status);

inline void check(ferry_status status) {
  if (status != FERRY_SUCCESS) throw_backend_failure(status);
}

// Calls an entry with its group's context, and throws if it fails.
template <class Group, class Entry, class... Args>
void invoke(const Group *group, Entry Group::*entry, Args... args) {
  check((group->*entry)(group->context, args...));
}

}  // namespace ferry::core
