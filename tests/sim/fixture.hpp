// These tests link the simulator, so that they can play a caller who uses the vendor's own API.
#pragma once

#include <ferry/ferry.hpp>

#include "sim/machine.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

namespace ferry::test {

namespace vendor = gpu::vendor;

inline gpu::sim::Machine &machine() {
  check(ferry_init());
  return gpu::sim::machine();
}

inline int32_t device_of(const void *pointer) {
  int32_t device = -1;
  vendor::locate(pointer, device);
  return device;
}

using gpu::sim::Counters;

template <class Body>
Counters cost_of(const Body &body) {
  const Counters before = machine().counters;
  body();
  const Counters &after = machine().counters;
  return {.calls = after.calls - before.calls,
          .launches = after.launches - before.launches,
          .bytes_copied = after.bytes_copied - before.bytes_copied,
          .bytes_moved = after.bytes_moved - before.bytes_moved,
          .plans_made = after.plans_made - before.plans_made,
          .blocks = after.blocks - before.blocks,
          .streams = after.streams - before.streams};
}

inline void require_nothing_alive() {
  require_success(ferry_finalize());
  const Counters &alive = machine().counters;
  REQUIRE(std::array{alive.blocks, alive.streams, alive.events, alive.plans} ==
          std::array<int64_t, 4>{});
  REQUIRE(pool_stats(FERRY_MEMORY_HOST).held == 0);
}

// Settings for run_hidden.
inline Environment on_open_sim(Environment more = {}) {
  more.emplace("FERRY_PLUGIN_PATH", built("tests/sim"));
  // A sweep allocates large arrays hundreds of times. Huge pages spare it most of the page faults.
  more.emplace("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
  more.emplace("OMP_WAIT_POLICY", "passive");
  return on_backend("sim.open", more);
}

// The body of a hidden test. `use` returns whether its results are right, and is called from device
// 0 with ferry on device 1. A destructor cannot return its failure, so it logs it.
inline void fail_each_call(bool (*use)()) {
  require_success(ferry_device_set(1));
  const auto attempt = [&](int64_t failing_call) {
    vendor::select_device(0);
    machine().counters.calls = 0;
    machine().failing_call = failing_call;
    try {
      const bool is_right = use();
      REQUIRE(is_right);
    } catch (const Error &error) {
      std::fprintf(stderr, "returned: %s\n", error.what());
    }
    machine().failing_call = 0;
    return machine().counters.calls;
  };
  const int64_t calls = attempt(0);
  std::printf("calls: %ld\n", calls);
  for (int64_t call = 1; call <= calls; ++call) {
    CAPTURE(call);
    require_nothing_alive();
    attempt(call);
    require_nothing_alive();
    REQUIRE(use());
  }
}

inline void require_each_failure_reported(const char *hidden_test, int least_calls) {
  const Outcome outcome = require_clean(run_hidden(hidden_test, on_open_sim()));
  const auto calls = static_cast<int>(number_after(outcome, "calls: "));
  CHECK(calls > least_calls);
  for (int call = 1; call <= calls; ++call) {
    CAPTURE(call);
    CHECK(mentions(outcome, "sim: call " + std::to_string(call) + ", "));
  }
}

}  // namespace ferry::test
