// Host memory that the pool gives up must leave the process, and not just the pool's figures.
#include <unistd.h>

#include <ferry/ferry.hpp>
#include <fstream>
#include <optional>
#include <random>

#include "support/catch.hpp"
#include "support/skip.hpp"

using namespace ferry::test;

namespace {

constexpr size_t mib = size_t{1} << 20;

size_t resident_bytes() {
  size_t mapped = 0;
  size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

// Replaces one of `slots` blocks in each step, with one of `least` to 12 times `least` bytes.
void require_given_back(size_t slots, size_t least, int steps) {
  require_success(ferry_init());
  const size_t before = resident_bytes();
  std::mt19937_64 random(slots);
  std::vector<std::optional<ferry::Buffer<char>>> blocks(slots);
  std::vector<std::string> callers_own;  // keeps the C library's heap from simply shrinking
  size_t most = 0;
  for (int step = 0; step < steps; ++step) {
    auto &slot = blocks[random() % slots];
    slot.reset();
    ferry::Buffer<char> &block = slot.emplace(least + (random() % (11 * least)), FERRY_MEMORY_HOST);
    for (size_t at = 0; at < block.size(); at += 4096) block.data()[at] = 1;
    callers_own.emplace_back(1000, 'x');
    most = std::max(most, resident_bytes());
  }
  blocks.clear();
  require_success(ferry_pool_trim());
  const size_t peak = pool_stats(FERRY_MEMORY_HOST).peak;
  CHECK(most > before + (peak / 2));
  CHECK(most < before + (2 * peak));
  CHECK(resident_bytes() < before + (peak / 4));
}

}  // namespace

TEST_CASE("a few large blocks", "[.]") {
  require_given_back(4, 2 * mib, 400);
}

TEST_CASE("many small blocks", "[.]") {
  require_given_back(1000, 10000, 2000);
}

TEST_CASE("resident memory follows the pool", "[.][resident]") {
#ifdef FERRY_SANITIZED
  skip_test("a sanitizer keeps memory of its own resident");
#endif
  require_clean(run_hidden("a few large blocks"));
  require_clean(run_hidden("many small blocks"));
}
