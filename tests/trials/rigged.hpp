// A layer over sim whose results and speed the tests set. It passes sim's routes on.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace ferry::test {

enum class Flaw : uint8_t {
  none,
  small_factor,
  one_value,
  nan,
  later_fields,
  error,
  past_eight,
  past_a_launch
};

struct Rig {
  // For each of sim's routes of a plane-wave plan.
  std::array<Flaw, 4> flaws{};
  std::array<int64_t, 4> nanoseconds{1000, 1000, 1000, 1000};
  Flaw flaw_of_the_rest = Flaw::none;  // the FFTs, maps, halves and pointwise arithmetic
  int64_t nanoseconds_on_host = 1000;
  bool refuses_host_memory = false;

  // What has happened.
  int latest_route = -1;  // since the test or the clock last cleared it
  int route_taken = -1;   // since the test last cleared it
  int64_t runs = 0;
  int64_t fields_convolved = 0;
  int64_t plans_made = 0;
  int64_t plans_alive = 0;
};

[[gnu::visibility("default")]] Rig &rig();

}  // namespace ferry::test
