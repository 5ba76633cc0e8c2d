#include <random>

#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"
#include "support/sample.hpp"

using namespace ferry::test;

namespace {

constexpr std::array<int32_t, 3> kinds{FERRY_PW_REAL, FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX};

// The coefficients are white noise, and so not Hermitian.
void check_pw(const Dims &n, GList list, int32_t kind, uint64_t seed, int64_t count = 1,
              const Variant &variant = {}) {
  if (!Sample::wants(n)) return;
  if (kind == FERRY_PW_REAL_HALF) list = first_of_each_pair(list, n);
  CAPTURE(n, list.size(), kind, seed, count, variant.flags, variant.extra);
  const bool real = kind != FERRY_PW_COMPLEX;
  const ferry::PwPlan plan(n, list, kind, variant.flags, variant.padded_n(n));
  const double scale = 0.3 + static_cast<double>(seed % 3);
  const int64_t grid_distance = variant.grid_size(n) + static_cast<int64_t>(seed % 2);
  const int64_t list_distance = std::ssize(list) + static_cast<int64_t>(seed % 3);
  const Positions in_grids = variant.grids(n, count, grid_distance);
  const Positions in_lists = consecutive(std::ssize(list), count, list_distance);

  for (const bool forward : {true, false}) {
    CAPTURE(forward);
    Values input;
    Expected expected;
    for (int64_t field = 0; field < count; ++field) {
      const Values x =
          white_noise(forward ? points(n) : list.size(), (100 * seed) + field, forward && real);
      input.insert(input.end(), x.begin(), x.end());
      expected.append(forward ? expected_coefficients(x, n, list, scale)
                              : expected_grid(x, n, list, kind, scale));
    }
    Array from(forward ? in_grids : in_lists, variant.type(forward && real), some_memtype(seed),
               input);
    Array to(forward ? in_lists : in_grids, variant.type(!forward && real), some_memtype(seed / 4));
    if (count == 1) {
      require_success((forward ? ferry_pw_forward : ferry_pw_backward)(plan.get(), from.data(),
                                                                       to.data(), scale, nullptr));
    } else {
      require_success((forward ? ferry_pw_forward_many : ferry_pw_backward_many)(
          plan.get(), count, from.data(), forward ? grid_distance : list_distance, to.data(),
          forward ? list_distance : grid_distance, scale, nullptr));
    }
    from.require_unchanged();
    REQUIRE(expected.relative_error(to.read()) <= variant.allowed_error());
  }
}

}  // namespace

TEST_CASE("plane waves with every length from 1 to 256 on each axis", "[pw]") {
  Sample sample;
  for (int64_t length = 1; length <= 256; ++length) {
    for (int64_t axis = 0; axis < 3; ++axis) {
      Dims n{};
      n[axis] = length;
      n[(axis + 1) % 3] = 2 + (length % 2);
      n[(axis + 2) % 3] = 1 + (length % 3);
      const uint64_t seed = (3 * length) + axis;
      sample.add([=] { check_pw(n, random_cells(n, 1, seed), kinds[(length + axis) % 3], seed); });
    }
  }
  sample.run();
}

TEST_CASE("plane waves on whole boxes, odd and even, with their Nyquist planes", "[pw]") {
  Sample sample;
  uint64_t seed = 0;
  for (const int64_t nx : {1, 2, 7, 8, 16, 17, 34}) {
    for (const int64_t ny : {1, 2, 9, 16}) {
      for (const int64_t nz : {1, 4, 5}) {
        for (const int32_t kind : kinds)
          sample.add(
              [=, own = ++seed] { check_pw({nx, ny, nz}, whole_box({nx, ny, nz}), kind, own); });
      }
    }
  }
  sample.run();
}

TEST_CASE("plane waves on shuffled and sparse lists", "[pw]") {
  Sample sample;
  std::mt19937_64 random(3);
  for (uint64_t seed = 0; seed < 240; ++seed) {
    Dims n{};
    for (int64_t &length : n) length = 1 + static_cast<int64_t>(random() % 22);
    const double share = std::array{0.0, 0.003, 0.05, 0.5}[random() % 4];
    sample.add([=] { check_pw(n, random_cells(n, share, seed), kinds[seed % 3], seed); });
  }
  sample.run();
}

TEST_CASE("cells that are their own mirror count once, by their real part", "[pw]") {
  const GList corners{{0, 0, 0}, {4, 0, 0}, {0, -3, 0}, {0, 0, 2}, {-4, 3, 0}, {4, 3, -2}};
  for (const int32_t kind : kinds) check_pw({8, 6, 4}, corners, kind, 1);

  const Values coefficient{{3, 1e200}};
  std::vector<double> grid(4);
  ferry::PwPlan({4, 1, 1}, GList{{2, 0, 0}}, FERRY_PW_REAL_HALF).backward(coefficient, grid);
  CHECK(grid == std::vector<double>{3, -3, 3, -3});
}

TEST_CASE("plane waves on the workloads' lists", "[pw]") {
  Sample sample;
  uint64_t seed = 0;
  for (const Dims &n : {Dims{36, 36, 36}, Dims{45, 54, 60}, Dims{64, 64, 64}, Dims{37, 59, 43}}) {
    sample.add([=, own = ++seed] { check_pw(n, whole_box(n), FERRY_PW_REAL, own); });
    sample.add([=, own = ++seed] {
      check_pw(n, positive_half(sphere(n, 0.5, -1)), FERRY_PW_REAL_HALF, own);
    });
    for (const int32_t kind : kinds)
      sample.add([=, own = ++seed] { check_pw(n, sphere(n, 0.25, 0), kind, own); });
  }
  // The host walks a list of over 4 MiB in another order.
  const Dims box{60, 75, 64};
  sample.add([=, own = ++seed] { check_pw(box, whole_box(box), FERRY_PW_REAL, own); });
  const Dims large{125, 64, 200};
  sample.add([=, own = ++seed] {
    check_pw(large, positive_half(sphere(large, 0.25, 0)), FERRY_PW_REAL_HALF, own);
  });
  sample.run();
}

TEST_CASE("batches of plane waves, with gaps between fields", "[pw]") {
  Sample sample;
  uint64_t seed = 0;
  for (const Dims &n : {Dims{5, 3, 7}, Dims{20, 21, 24}}) {
    for (const int64_t count : {0, 2, 3, 7, 16}) {
      for (const int32_t kind : kinds)
        sample.add([=, own = seed += 5] { check_pw(n, sphere(n, 0.3, 0), kind, own, count); });
    }
  }
  sample.run();
}

// A GPU transforms only the sticks of such lists.
TEST_CASE("plane waves on a few sticks, their mirrors and the Nyquist rows", "[pw]") {
  Sample sample;
  uint64_t seed = 0;
  for (const Dims &n : {Dims{12, 10, 8}, Dims{11, 12, 7}, Dims{12, 11, 2}, Dims{11, 13, 5}}) {
    const auto last_h = static_cast<int32_t>(n[0] / 2);
    const auto last_k = static_cast<int32_t>(n[1] / 2);
    for (const int64_t count : {1, 2, 5}) {
      for (const int32_t kind : kinds) {
        GList list = random_cells(n, 0.7, ++seed);
        std::erase_if(list, [&](const Miller &g) {
          const int64_t h = std::min(cell_of(g, n) % n[0], cell_of(g, n, -1) % n[0]);
          const int64_t k = std::min(cell_of(g, n) / n[0] % n[1], cell_of(g, n, -1) / n[0] % n[1]);
          return (h > 1 && h != last_h) || (k > 1 && k != last_k);
        });
        sample.add([=] { check_pw(n, list, kind, seed, count); });
        seed += 6;
        sample.add([=] { check_pw(n, sphere(n, 0.25, 0), kind, seed, count); });
      }
    }
  }
  sample.run();
}

// A GPU copies such batches in steps, of which the last is short. The seeds give each array in
// pinned memory, alone and with the other, with gaps and without.
TEST_CASE("batches of plane waves of several megabytes", "[pw]") {
  const Dims n{45, 48, 50};
  check_pw(n, sphere(n, 0.25, 0), FERRY_PW_COMPLEX, 10, 7);
  check_pw(n, sphere(n, 0.25, 0), FERRY_PW_REAL_HALF, 6, 7);
  check_pw(n, whole_box(n), FERRY_PW_REAL, 9, 7);
}

// The host composes these, where it fuses the others.
TEST_CASE("plane waves on thin grids", "[pw][options]") {
  Sample sample;
  uint64_t seed = 0;
  for (const Dims &n : {Dims{1, 72, 64}, Dims{75, 1, 64}, Dims{4200, 2, 1}, Dims{2, 1, 4200}}) {
    for (const int32_t kind : kinds) {
      sample.add([=, own = ++seed] {
        check_pw(n, random_cells(n, 0.7, own), kind, own, 2, Variant::nth(own));
      });
    }
  }
  sample.run();
}

TEST_CASE("plane waves in single precision with every length from 1 to 256", "[pw][options]") {
  Sample sample;
  for (int64_t length = 1; length <= 256; ++length) {
    Dims n{3, 3, 2};
    n[length % 3] = length;
    sample.add([=] {
      check_pw(n, random_cells(n, 1, length), kinds[length / 3 % 3], length, 1, {FERRY_SINGLE});
    });
  }
  sample.run();
}

TEST_CASE("plane waves with each option, on random shapes", "[pw][options]") {
  Sample sample;
  std::mt19937_64 random(6);
  for (uint64_t i = 0; i < 240; ++i) {
    Dims n{};
    for (size_t axis = 0; axis < 3; ++axis)
      n[axis] = 1 + static_cast<int64_t>(random() % (axis == 0 ? 70 : 14));
    const double share = std::array{0.0, 0.05, 0.5, 1.0}[random() % 4];
    sample.add([=, seed = random() % 1000] {
      check_pw(n, random_cells(n, share, seed), kinds[i % 3], seed,
               1 + static_cast<int64_t>(i % 5 / 2), Variant::nth(i));
    });
  }
  for (uint64_t i = 0; i < 8; ++i) {
    const Dims n{45, 48, 50};
    sample.add([=] {
      check_pw(n, sphere(n, 0.25, 0), kinds[i % 3], i, i % 4 == 0 ? 7 : 1, Variant::nth(i));
    });
    sample.add([=] { check_pw({5, 4, 3}, {}, kinds[i % 3], i, 2, Variant::nth(i)); });
  }
  sample.run();
}

TEST_CASE("with no G vectors, backward writes zeros", "[pw]") {
  for (uint64_t seed = 0; seed < 16; ++seed) {
    check_pw({5, 4, 3}, {}, kinds[seed % 3], seed, 1 + static_cast<int64_t>(seed % 2));
  }
}

TEST_CASE("empty grids succeed", "[pw]") {
  for (const int32_t kind : kinds) {
    for (const Dims &n : {Dims{0, 4, 4}, Dims{4, 0, 4}, Dims{4, 4, 0}}) {
      const ferry::PwPlan plan(n, {}, kind);
      require_success(ferry_pw_forward(plan.get(), nullptr, nullptr, 1, nullptr));
      require_success(ferry_pw_backward_many(plan.get(), 3, nullptr, 0, nullptr, 0, 1, nullptr));
    }
  }
}

TEST_CASE("a plan does not read its list after creation", "[pw]") {
  const Dims n{6, 5, 4};
  const GList list = whole_box(n);
  auto overwritten = std::make_unique<GList>(list);
  const ferry::PwPlan plan(n, *overwritten, FERRY_PW_COMPLEX);
  overwritten->assign(list.size(), {99, 99, 99});
  overwritten.reset();
  const Values grid = white_noise(points(n), 1);
  Values coefficients(list.size());
  plan.forward(grid, coefficients);
  CHECK(expected_coefficients(grid, n, list, 1).relative_error(coefficients) <= tolerance);
}
