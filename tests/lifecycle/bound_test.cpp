// How much the pool holds. Its bound follows the process's peak, so each case has a process.
#include <barrier>
#include <cmath>
#include <ferry/ferry.hpp>
#include <optional>
#include <random>
#include <thread>

#include "support/catch.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

using namespace ferry::test;

namespace {

constexpr ferry_memtype type = FERRY_MEMORY_DEVICE;
constexpr size_t mib = size_t{1} << 20;

// Poisoning a large block takes a thousand times as long as handing it out.
#ifdef __SANITIZE_ADDRESS__
constexpr int steps = 1000;
#else
constexpr int steps = 100000;
#endif

// From 4 KiB at 0 to 64 MiB at 1.
size_t size_at(double position) {
  return static_cast<size_t>(4096 * std::pow(16384, position));
}

// Replaces one of `slots` blocks in each step.
template <class SizeOf>
void require_bounded(size_t slots, const SizeOf &size_of) {
  std::mt19937_64 random(slots);
  std::vector<std::optional<ferry::Buffer<char>>> blocks(slots);
  size_t requested = 0;
  size_t peak = 0;
  double worst = 0;
  for (int step = 0; step < steps; ++step) {
    auto &block = blocks[random() % slots];
    if (block) requested -= block->size();
    block.reset();
    requested += block.emplace(size_of(step, random), type).size();
    peak = std::max(peak, requested);
    worst = std::max(worst, static_cast<double>(pool_stats(type).held) / static_cast<double>(peak));
  }
  CHECK(worst <= 1.5);
  CHECK(pool_stats(type).peak == peak);
  CHECK(pool_stats(type).in_use == requested);
}

}  // namespace

TEST_CASE("growing sizes", "[.]") {
  require_bounded(3, [](int step, auto &) { return size_at(static_cast<double>(step) / steps); });
  CHECK(pool_stats(type).allocations < 2000);
}

TEST_CASE("random sizes in one block", "[.]") {
  require_bounded(1, [](int, auto &random) { return 4096 + (random() % ((64 * mib) - 4096)); });
}

TEST_CASE("random sizes in many blocks", "[.]") {
  require_bounded(
      24, [](int, auto &random) { return size_at(std::generate_canonical<double, 53>(random)); });
}

// Threads that all miss at one moment each see room for their own block.
TEST_CASE("threads that miss together", "[.]") {
  constexpr int threads = 8;
  double worst = 0;
  const auto measure = [&]() noexcept {
    const ferry_pool_stats stats = pool_stats(type);
    if (stats.peak > 0)
      worst = std::max(worst, static_cast<double>(stats.held) / static_cast<double>(stats.peak));
  };
  std::barrier gate(threads, measure);
  {
    std::vector<std::jthread> team(threads);
    for (int t = 0; t < threads; ++t) {
      team[t] = std::jthread([&, t] {
        std::mt19937_64 random(t);
        for (int round = 0; round < 20; ++round) {
          std::ignore = ferry::Buffer<char>((16 + (random() % 48)) * mib, type);
          gate.arrive_and_wait();
        }
      });
    }
  }
  CHECK(worst >= 1);
  CHECK(worst <= 1.5);
}

TEST_CASE("a repeated cycle", "[.]") {
  const auto cycle = [] {
    const ferry::Buffer<char> held(5000, type);
    for (const size_t bytes : {64 * mib, 4099UL, 21 * mib + 1, 60 * mib, 7 * mib, 300000UL}) {
      const ferry::Buffer<char> block(bytes, type);
    }
    return pool_stats(type).allocations;
  };
  const uint64_t warm = cycle();
  for (int round = 0; round < 10; ++round) CHECK(cycle() == warm);
}

TEST_CASE("a limit of 3 MiB", "[.]") {
  {
    const std::array blocks{ferry::Buffer<char>(mib, type), ferry::Buffer<char>(2 * mib, type),
                            ferry::Buffer<char>(mib, type)};
  }
  CHECK(pool_stats(type).held == 3 * mib);
  std::ignore = ferry::Buffer<char>(4 * mib, type);
  CHECK(pool_stats(type).held <= 3 * mib);
}

TEST_CASE("a limit of 3 MiB over all kinds", "[.]") {
  for (const ferry_memtype kind :
       {FERRY_MEMORY_DEVICE, FERRY_MEMORY_UNIFIED, FERRY_MEMORY_HOST, FERRY_MEMORY_PINNED}) {
    std::ignore = ferry::Buffer<char>(mib, kind);
  }
  CHECK(pool_stats(FERRY_MEMORY_DEVICE).held == 0);
  CHECK(pool_stats(FERRY_MEMORY_HOST).held == mib);
}

TEST_CASE("a limit of 0", "[.]") {
  for (int round = 0; round < 3; ++round) std::ignore = ferry::Buffer<char>(1, type);
  CHECK(pool_stats(type).held == 0);
  CHECK(pool_stats(type).allocations == 3);
}

TEST_CASE("the pool keeps its bound on threads", "[pool]") {
  for (int trial = 0; trial < 20; ++trial) require_clean(run_hidden("threads that miss together"));
}

TEST_CASE("the pool keeps its bounds", "[pool]") {
  const Environment host{{"FERRY_BACKEND", "host"}};
  for (const char *name : {"growing sizes", "random sizes in one block",
                           "random sizes in many blocks", "a repeated cycle"}) {
    require_clean(run_hidden(name, host));
  }
  for (const char *limit : {"3M", "3mb", "3 MiB", "3145728", "3072 k"}) {
    require_clean(run_hidden("a limit of 3 MiB", {{"FERRY_POOL_LIMIT", limit}}));
  }
  require_clean(run_hidden("a limit of 3 MiB over all kinds", {{"FERRY_POOL_LIMIT", "3M"}}));
  require_clean(run_hidden("a limit of 0", {{"FERRY_POOL_LIMIT", "0"}}));
}

#ifdef __SANITIZE_ADDRESS__
TEST_CASE("idle blocks are poisoned", "[pool]") {
  const ferry::Buffer<char> keeps_the_peak_up(mib);
  char *block = nullptr;
  {
    ferry::Buffer<char> buffer(1000);
    block = buffer.data();
    CHECK(__asan_region_is_poisoned(block, 1000) == nullptr);
    CHECK(__asan_address_is_poisoned(block + 1000) != 0);
  }
  CHECK(__asan_address_is_poisoned(block) != 0);
}
#endif
