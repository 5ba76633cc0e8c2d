// The boundary of the drop-in libraries, whose callers have no error channel.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <ferry/ferry.hpp>

#include "toolkit/refusal.hpp"

namespace ferry::drop_in {

using toolkit::refuse;
using toolkit::require;

inline void report(const char *call, const char *message) {
  std::fprintf(stderr, "ferry error: %s: %s\n", call, message);
}

// abort would lose the caller's buffered output. Nothing here may wait for a device that has
// failed.
template <class Body>
auto or_abort(const char *call, const Body &body) noexcept {
  try {
    return body();
  } catch (const std::exception &error) {
    report(call, error.what());
    std::fflush(nullptr);
    std::abort();
  }
}

}  // namespace ferry::drop_in
