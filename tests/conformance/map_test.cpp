#include <algorithm>
#include <numeric>
#include <random>

#include "support/array.hpp"
#include "support/catch.hpp"

using namespace ferry::test;

namespace {

using Cells = std::vector<int64_t>;

// With a power of two as the scale, every result is exact.
constexpr double scale = -0.25;

Values run(const ferry::Map &map, bool gathers, const Values &input, int64_t size, uint64_t seed,
           bool single = false) {
  Array from(consecutive(std::ssize(input)), {false, single}, some_memtype(seed), input);
  Array to(consecutive(size), {false, single}, some_memtype(seed / 4));
  require_success(
      (gathers ? ferry_gather : ferry_scatter)(map.get(), from.data(), to.data(), scale, nullptr));
  from.require_unchanged();
  return scaled(to.read(), 1 / scale);
}

Cells shuffled_cells(int64_t cells, uint64_t seed) {
  Cells all(cells);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::shuffle(all, std::mt19937_64(seed));
  return all;
}

}  // namespace

TEST_CASE("scatter and gather through random maps", "[map]") {
  for (uint64_t seed = 0; seed < 16; ++seed) {
    const int64_t cells = seed % 3 == 0 ? 60001 : 37;
    const bool mirrored = seed % 2 == 0;
    const int64_t count = cells / 3;
    const Cells all = shuffled_cells(cells, seed);
    const Cells index(all.begin(), all.begin() + count);
    const Cells mirror(all.end() - (mirrored ? count : 0), all.end());
    const ferry::Map map(cells, index, mirror);
    const Values box = white_noise(cells, seed);
    Values list;
    Values scattered(cells);
    for (int64_t g = 0; g < count; ++g) {
      list.push_back(box[index[g]]);
      scattered[index[g]] = list[g];
      if (mirrored) scattered[mirror[g]] = std::conj(list[g]);
    }
    CHECK(rms_error(run(map, true, box, count, seed), list) == 0);
    CHECK(rms_error(run(map, false, list, cells, seed), scattered) == 0);
  }
}

TEST_CASE("a map's own mirrors and missing cells", "[map]") {
  const ferry::Map map(5, Cells{0, -1, 2}, Cells{0, 4, -1});
  for (uint64_t seed = 0; seed < 4; ++seed) {
    CHECK(run(map, false, {{1, 2}, {3, 4}, {5, 6}}, 5, seed) ==
          Values{{1, 0}, {0, 0}, {5, 6}, {0, 0}, {3, -4}});
    CHECK(run(map, true, {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}}, 3, seed) ==
          Values{{1, 2}, {9, -10}, {5, 6}});
  }
}

TEST_CASE("an averaging map scatters the Hermitian part", "[map]") {
  // G = 0, 1, -1 and 2 on a line of five cells.
  const ferry::Map map(5, Cells{0, 1, 4, 2}, Cells{0, 4, 1, 3}, FERRY_MAP_AVERAGE);
  for (uint64_t seed = 0; seed < 4; ++seed) {
    CHECK(run(map, false, {{1, 2}, {2, 8}, {4, 2}, {6, 10}}, 5, seed) ==
          Values{{1, 0}, {3, 3}, {3, 5}, {3, -5}, {3, -3}});
    CHECK(run(map, true, {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}}, 4, seed) ==
          Values{{1, 2}, {3, 4}, {9, 10}, {5, 6}});
  }
}

TEST_CASE("maps in single precision and on the host", "[map][options]") {
  for (const int64_t flags : {+FERRY_SINGLE, +FERRY_ON_HOST, FERRY_SINGLE | FERRY_ON_HOST}) {
    const bool single = (flags & FERRY_SINGLE) != 0;
    const ferry::Map map(5, Cells{0, 1, 4, -1}, Cells{0, 4, 1, 3}, flags | FERRY_MAP_AVERAGE);
    for (uint64_t seed = 0; seed < 16; ++seed) {
      CHECK(run(map, false, {{1, 2}, {2, 8}, {4, 2}, {6, 10}}, 5, seed, single) ==
            Values{{1, 0}, {3, 3}, {0, 0}, {3, -5}, {3, -3}});
      CHECK(run(map, true, {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}}, 4, seed, single) ==
            Values{{1, 2}, {3, 4}, {9, 10}, {7, -8}});
    }
  }
}

TEST_CASE("an empty map scatters zeros", "[map]") {
  for (uint64_t seed = 0; seed < 16; seed += 5) {
    CHECK(run(ferry::Map(3, {}), false, {}, 3, seed) == Values(3));
    CHECK(run(ferry::Map(3, {}), true, Values(3), 0, seed).empty());
    CHECK(run(ferry::Map(0, {}), false, {}, 0, seed).empty());
  }
}
