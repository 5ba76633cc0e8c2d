#include <random>
#include <set>

#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"
#include "support/sample.hpp"

using namespace ferry::test;

namespace {

struct Case {
  Dims n;
  GList list;
  int32_t kind;
  GList sticks{};  // with l = 0
  uint64_t seed = 0;
  Variant variant{};

  [[nodiscard]] bool real() const { return kind != FERRY_PW_COMPLEX; }
  [[nodiscard]] int64_t middle_size() const { return n[2] * std::ssize(sticks); }

  [[nodiscard]] std::vector<ferry::Stick> stick_pairs() const {
    std::vector<ferry::Stick> pairs;
    for (const Miller &stick : sticks) pairs.push_back({stick[0], stick[1]});
    return pairs;
  }

  // The listed sticks of a grid that is transformed along x and y, as [plane][stick].
  [[nodiscard]] Expected on_sticks(const Values &mixed) const {
    Expected expected{.values = {}, .full_rms = rms(mixed)};
    for (int64_t z = 0; z < n[2]; ++z) {
      for (const Miller &stick : sticks) {
        expected.values.push_back(mixed[cell_of(stick, n) + (z * n[0] * n[1])]);
      }
    }
    return expected;
  }
};

// REAL lists both sticks of a pair on even seeds, and one on odd ones. One stick may hold no G.
Case make_case(const Dims &n, const GList &list, int32_t kind, uint64_t seed) {
  Case c{.n = n,
         .list = kind == FERRY_PW_REAL_HALF ? first_of_each_pair(list, n) : list,
         .kind = kind};
  c.seed = seed;
  GList cells = c.list;
  cells.push_back({static_cast<int32_t>(n[0] / 2), 0, 0});
  std::set<int64_t> seen;
  for (Miller stick : cells) {
    stick[2] = 0;
    if (seen.insert(cell_of(stick, n)).second) c.sticks.push_back(stick);
  }
  if (kind == FERRY_PW_REAL_HALF || (kind == FERRY_PW_REAL && seed % 2 == 1)) {
    c.sticks = first_of_each_pair(c.sticks, n);
  }
  return c;
}

// The planes go in two calls, as two ranks would make them.
template <class Run>
void in_two_slabs(const Case &c, const Run &run) {
  const int64_t cut = static_cast<int64_t>(c.seed) % (c.n[2] + 1);
  const int64_t plane = c.variant.grid_size({c.n[0], c.n[1], 1}) * (c.real() ? 1 : 2);
  require_success(run(cut, 0, 0));
  require_success(run(c.n[2] - cut, cut * plane, 2 * cut * std::ssize(c.sticks)));
}

void check_forward(const Case &c, const ferry::PlanePlan &planes, const ferry::StickPlan &sticks) {
  const Values values = white_noise(points(c.n), c.seed, c.real());
  Array grid(c.variant.grids(c.n), c.variant.type(c.real()), some_memtype(c.seed), values);
  Array middle(consecutive(c.middle_size()), c.variant.type(false), some_memtype(c.seed / 4));
  in_two_slabs(c, [&](int64_t count, int64_t in_grid, int64_t in_middle) {
    return ferry_plane_forward(planes.get(), count, grid.at(in_grid), middle.at(in_middle),
                               nullptr);
  });
  grid.require_unchanged();
  const Values between = middle.read();
  REQUIRE(c.on_sticks(direct_dft(values, c.n, forward_sign, {true, true, false}))
              .relative_error(between) <= c.variant.allowed_error());

  middle.write(between);
  Array list(consecutive(std::ssize(c.list)), c.variant.type(false), some_memtype(c.seed / 2));
  require_success(ferry_stick_forward(sticks.get(), middle.data(), list.data(), 0.7, nullptr));
  middle.require_unchanged();
  REQUIRE(expected_coefficients(values, c.n, c.list, 0.7).relative_error(list.read()) <=
          c.variant.allowed_error());
}

// The coefficients as the listed sticks hold them.
Values stick_spectrum(const Case &c, const Values &coefficients) {
  std::set<int64_t> listed;
  for (const Miller &stick : c.sticks) listed.insert(cell_of(stick, c.n));
  Values box(points(c.n));
  for (size_t g = 0; g < c.list.size(); ++g) {
    const int64_t cell = cell_of(c.list[g], c.n);
    const int64_t mirror = cell_of(c.list[g], c.n, -1);
    const bool half = c.kind == FERRY_PW_REAL_HALF;
    const bool on_listed = listed.contains(cell % (c.n[0] * c.n[1]));
    const double weight = half && cell == mirror ? 0.5 : 1;
    if (on_listed) box[cell] += weight * coefficients[g];
    if (half || !on_listed) box[mirror] += weight * std::conj(coefficients[g]);
  }
  return box;
}

void check_backward(const Case &c, const ferry::PlanePlan &planes, const ferry::StickPlan &sticks) {
  const Values values = white_noise(c.list.size(), c.seed);
  Array list(consecutive(std::ssize(c.list)), c.variant.type(false), some_memtype(c.seed), values);
  Array middle(consecutive(c.middle_size()), c.variant.type(false), some_memtype(c.seed / 4));
  require_success(ferry_stick_backward(sticks.get(), list.data(), middle.data(), 0.7, nullptr));
  list.require_unchanged();
  const Values between = middle.read();
  Expected expected = c.on_sticks(
      scaled(direct_dft(stick_spectrum(c, values), c.n, backward_sign, {false, false, true}), 0.7));
  expected.full_rms = rms(expected.values);
  REQUIRE(expected.relative_error(between) <= c.variant.allowed_error());

  middle.write(between);
  Array grid(c.variant.grids(c.n), c.variant.type(c.real()), some_memtype(c.seed / 2));
  in_two_slabs(c, [&](int64_t count, int64_t in_grid, int64_t in_middle) {
    return ferry_plane_backward(planes.get(), count, middle.at(in_middle), grid.at(in_grid),
                                nullptr);
  });
  middle.require_unchanged();
  REQUIRE(expected_grid(values, c.n, c.list, c.kind, 0.7).relative_error(grid.read()) <=
          c.variant.allowed_error());
}

void check_halves(const Dims &n, const GList &list, int32_t kind, uint64_t seed,
                  const Variant &variant = {}) {
  if (!Sample::wants(n)) return;
  Case c = make_case(n, list, kind, seed);
  c.variant = variant;
  CAPTURE(n, c.list.size(), c.sticks.size(), kind, seed, variant.flags, variant.extra);
  const ferry::PlanePlan planes({n[0], n[1]}, c.stick_pairs(), kind, variant.flags,
                                variant.padded_n(n));
  const ferry::StickPlan sticks(n, c.stick_pairs(), c.list, kind, variant.flags);
  check_forward(c, planes, sticks);
  check_backward(c, planes, sticks);
}

}  // namespace

TEST_CASE("the halves on random grids and lists", "[halves]") {
  Sample sample;
  std::mt19937_64 random(4);
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Dims n{};
    for (int64_t &length : n) length = 1 + static_cast<int64_t>(random() % 19);
    const double share = std::array{0.0, 0.03, 0.4, 1.0}[random() % 4];
    sample.add([=] {
      check_halves(n, random_cells(n, share, seed), static_cast<int32_t>(seed % 3), seed,
                   seed < 240 ? Variant{} : Variant::nth(seed % 71));
    });
  }
  sample.run();
}

TEST_CASE("the halves on spheres and with no G vectors", "[halves]") {
  Sample sample;
  const Dims n{30, 36, 40};
  for (uint64_t seed = 18; seed < 24; ++seed) {
    sample.add([=] {
      check_halves(n, sphere(n, 0.5, -1), static_cast<int32_t>(seed % 3), seed);
      check_halves({4, 3, 5}, {}, static_cast<int32_t>(seed % 3), seed);
    });
  }
  sample.run();
}

TEST_CASE("a plane plan takes the real part of sticks that are not Hermitian", "[halves]") {
  const Dims n{10, 6, 1};
  for (const int32_t kind : {FERRY_PW_REAL, FERRY_PW_REAL_HALF}) {
    const Case c = make_case(n, whole_box(n), kind, 0);
    const Values values = white_noise(c.sticks.size(), 1);
    std::vector<double> plane(points(n));
    ferry::PlanePlan({n[0], n[1]}, c.stick_pairs(), kind).backward(1, values, plane);
    CHECK(
        expected_grid(values, n, c.sticks, kind, 1).relative_error({plane.begin(), plane.end()}) <=
        tolerance);
  }
}

TEST_CASE("with no sticks, planes come back zero", "[halves]") {
  std::vector<double> planes(24, 1.0);
  ferry::PlanePlan({4, 3}, {}, FERRY_PW_REAL).backward(2, Values{}, planes);
  CHECK(planes == std::vector<double>(24));
  const ferry::StickPlan sticks({4, 3, 2}, {}, {}, FERRY_PW_REAL);
  require_success(ferry_stick_forward(sticks.get(), nullptr, nullptr, 1, nullptr));
  require_success(ferry_stick_backward(sticks.get(), nullptr, nullptr, 1, nullptr));
}
