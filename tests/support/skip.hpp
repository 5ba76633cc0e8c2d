// Catch2 2.13 cannot skip a test case, so one that may skip must be a Meson test of its own.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace ferry::test {

// Ends the program with the status that Meson shows as a skip, and leaves the reason in its log.
[[noreturn]] inline void skip_test(const char *reason) {
  std::printf("Skipped: %s\n", reason);
  std::fflush(stdout);
  std::_Exit(77);
}

}  // namespace ferry::test
