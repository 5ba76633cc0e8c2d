// The test program stands between libferry_mpi and the two libraries that it calls, to count what
// passes and to make calls fail. Its all-to-alls are GPU-aware.
#pragma once

#include <cstdint>
#include <string>

namespace ferry::test {

struct Watch {
  int64_t transposes = 0;
  int64_t device_transposes = 0;
  int64_t bytes_sent = 0;  // to other ranks
  int64_t messages_sent = 0;
  int64_t agreements = 0;
  int64_t whole_lists = 0;    // gathered
  int64_t serial_fields = 0;  // that this rank has computed whole
  int64_t bytes_allocated = 0;
  int64_t duplicates = 0;
  int64_t frees = 0;
  int64_t host_grids = 0;  // that the plane plan was given
  const void *watched = nullptr;
  int64_t uses_of_watched = 0;  // by ferry_pointwise
  std::string failing{};        // a call of this name fails
  int64_t calls_before_failure = 0;
  // If this is not 0 the clock stands still, but for this long in each such field.
  int64_t nanoseconds_for_field = 0;
};

inline Watch watch;

}  // namespace ferry::test
