// The cases of one test. All of them run, unless FERRY_TEST_SAMPLE gives a number to draw: a
// backend that compiles for each shape cannot afford thousands. It compiles longest for a length
// with a prime factor above 13, so FERRY_TEST_PRIMES may be `never` or `only`.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace ferry::test {

class Sample {
 public:
  void add(std::function<void()> check) { checks_.push_back(std::move(check)); }

  // A check calls this first, and returns at once if the answer is no.
  static bool wants(std::span<const int64_t> lengths) {
    const char *const given = std::getenv("FERRY_TEST_PRIMES");
    if (given == nullptr) return true;
    const std::string rule = given;
    if (rule != "never" && rule != "only") FAIL("FERRY_TEST_PRIMES: give never or only");
    const bool is_wanted = std::ranges::any_of(lengths, has_large_prime) == (rule == "only");
    has_run_ |= is_wanted;
    has_declined_ |= !is_wanted;
    return is_wanted;
  }

  // The draw follows Catch2's --rng-seed.
  void run() {
    auto size = static_cast<long>(checks_.size());
    if (const char *given = std::getenv("FERRY_TEST_SAMPLE")) {
      char *end = nullptr;
      size = std::strtol(given, &end, 10);
      if (size < 1 || *end != '\0') FAIL("FERRY_TEST_SAMPLE=" << given << ": give a number from 1");
      const std::string name = Catch::getResultCapture().getCurrentTestName();
      std::seed_seq seed{name.size(), size_t{Catch::getCurrentContext().getConfig()->rngSeed()}};
      std::ranges::shuffle(checks_, std::mt19937_64(seed));
    }
    for (const auto &check : checks_) {
      has_run_ = has_declined_ = false;
      check();
      if ((has_run_ || !has_declined_) && --size == 0) break;
    }
  }

 private:
  static bool has_large_prime(int64_t length) {
    for (const int64_t prime : {2, 3, 5, 7, 11, 13}) {
      while (length % prime == 0) length /= prime;
    }
    return length > 1;
  }

  static inline bool has_run_ = false;
  static inline bool has_declined_ = false;
  std::vector<std::function<void()>> checks_;
};

}  // namespace ferry::test
