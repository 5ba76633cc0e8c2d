// Every combination of an operator's fields and its plan's options, against direct sums.
#include <cmath>
#include <optional>
#include <random>

#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"
#include "support/sample.hpp"

using namespace ferry::test;

namespace {

constexpr Complex i{0, 1};

// Rows that are narrower than a strip, that overlap and that fill strips; and along y, lengths with
// one, two, coprime and three passes, and with a large prime factor.
constexpr std::array<Dims, 10> shapes{{{1, 6, 5},
                                       {5, 4, 3},
                                       {9, 17, 2},
                                       {16, 7, 4},
                                       {19, 18, 3},
                                       {32, 20, 2},
                                       {35, 25, 1},
                                       {33, 125, 2},
                                       {40, 24, 5},
                                       {34, 315, 1}}};

struct Case {
  Dims n;
  int32_t kind;
  int32_t factor_kind;
  Variant variant;
  uint64_t seed;
  // Spheres in place of random cells: the share of the grid for the input, and for an output plan.
  std::array<double, 2> radii{};
  int64_t bands = 1 + static_cast<int64_t>(seed % 3);
  std::array<GList, 2> lists{};  // or else these very lists

  [[nodiscard]] bool real() const { return kind != FERRY_PW_COMPLEX; }
  [[nodiscard]] int64_t band() const { return factor_kind == FERRY_FACTOR_SPINOR ? 2 : 1; }
  [[nodiscard]] int64_t count() const { return band() * bands; }
  [[nodiscard]] int64_t components() const { return band() * band(); }
  // Between the four grids of a spinor's factor.
  [[nodiscard]] int64_t gap() const { return static_cast<int64_t>(seed / 2 % 3) * 5; }
  [[nodiscard]] int64_t factor_distance() const {
    return gap() != 0 ? variant.grid_size(n) + gap() : 0;
  }
  [[nodiscard]] double scale() const { return 0.7 / static_cast<double>(points(n)); }

  [[nodiscard]] GList list(int32_t of_kind, uint64_t salt) const {
    GList all = lists[salt];
    if (radii[salt] != 0) all = sphere(n, radii[salt], 0);
    if (radii[salt] == 0 && all.empty())
      all = random_cells(n, seed / 3 % 2 == 0 ? 0.3 : 1, seed + salt);
    return of_kind == FERRY_PW_REAL_HALF ? first_of_each_pair(all, n) : all;
  }
  [[nodiscard]] ferry::PwPlan plan(const GList &cells, int32_t of_kind, int32_t toggled = 0) const {
    return {n, cells, of_kind, variant.flags ^ toggled, variant.padded_n(n)};
  }

  // Each operand's kind of memory comes from its own digit of the seed.
  [[nodiscard]] Array array(size_t operand, Positions positions, bool is_real,
                            const Values &values) const {
    return {std::move(positions), variant.type(is_real), some_memtype(seed >> (3 + (2 * operand))),
            values};
  }
  [[nodiscard]] Values noise(size_t operand, size_t size, bool is_real = false) const {
    return white_noise(size, (8 * seed) + operand, is_real);
  }

  template <class Args, class Run>
  void run(const Run &call, const ferry::PwPlan &on, const Args &args) const {
    const std::optional<ferry::Stream> stream =
        seed % 2 == 0 ? std::nullopt : std::optional(ferry::Stream());
    require_success(call(on.get(), &args, scale(), stream ? stream->get() : nullptr));
  }

  // An operator is two transforms.
  void require_close(const Values &got, const Values &expected) const {
    REQUIRE(rms_error(got, expected) <=
            (variant.is_single() ? single_tolerance : 2 * tolerance) * rms(expected));
  }
};

Values field_of(const Values &all, int64_t field, size_t size) {
  return {all.begin() + (field * size), all.begin() + ((field + 1) * size)};
}

std::vector<Values> on_grid(const Case &c, const GList &list, const Values &input) {
  std::vector<Values> grids;
  for (int64_t field = 0; field < c.count(); ++field) {
    grids.push_back(
        expected_grid(field_of(input, field, list.size()), c.n, list, c.kind, 1).values);
  }
  return grids;
}

// Row `row` of the Pauli matrix `which`, with the identity as number 0, times a spinor.
Complex pauli(int64_t which, int64_t row, Complex up, Complex down) {
  const std::array<std::array<Complex, 2>, 4> all{
      {{up, down}, {down, up}, {-i * down, i * up}, {up, -down}}};
  return all[which][row];
}

enum Extra : uint8_t { plain, with_diagonal, with_output_plan };

void check_apply(const Case &c, Extra extra, double keep, bool in_place) {
  if (!Sample::wants(c.n)) return;
  CAPTURE(c.n, c.kind, c.factor_kind, c.variant.flags, c.variant.extra, c.seed, extra, keep,
          in_place);
  const int32_t target_kind =
      c.real() && extra == with_output_plan ? static_cast<int32_t>(c.seed / 7 % 2) : c.kind;
  const GList list = c.list(c.kind, 0);
  GList targets = c.list(target_kind, extra == with_output_plan ? 1 : 0);
  if (in_place && targets.size() > list.size()) targets.resize(list.size());
  const int64_t size = std::ssize(list);
  const int64_t from_distance = size + static_cast<int64_t>(c.seed % 2);
  const int64_t to_distance = in_place ? from_distance : std::ssize(targets) + 2;
  const bool is_real = c.factor_kind != FERRY_FACTOR_COMPLEX;
  const Values input = c.noise(0, c.count() * size);
  const Values before = c.noise(1, c.count() * targets.size());
  const Values potential = c.noise(2, c.components() * points(c.n), is_real);
  const Values diagonal = c.noise(3, size, true);

  const std::vector<Values> psi = on_grid(c, list, input);
  Values expected;
  for (int64_t field = 0; field < c.count(); ++field) {
    Values product(points(c.n));
    const int64_t up = field - (field % c.band());
    for (int64_t at = 0; at < c.components() * points(c.n); ++at) {
      const int64_t r = at % points(c.n);
      product[r] += potential[at] *
                    pauli(at / points(c.n), field - up, psi[up][r], psi[up + c.band() - 1][r]);
    }
    Values result = expected_coefficients(product, c.n, targets, c.scale()).values;
    for (size_t g = 0; g < result.size(); ++g) {
      const Complex own = g < list.size() ? input[(field * size) + g] : 0;
      result[g] += keep * (in_place ? own : before[(field * result.size()) + g]);
      if (extra == with_diagonal) result[g] += diagonal[g] * own;
    }
    expected.insert(expected.end(), result.begin(), result.end());
  }

  const ferry::PwPlan plan = c.plan(list, c.kind);
  const ferry::PwPlan other = c.plan(targets, target_kind, c.seed % 5 == 0 ? FERRY_ON_HOST : 0);
  const Positions in_output = consecutive(std::ssize(targets), c.count(), to_distance);
  Array from = c.array(0, consecutive(size, c.count(), from_distance), false, input);
  Array to = c.array(1, in_output, false, keep != 0 ? before : scaled(before, std::nan("")));
  Array v = c.array(2, c.variant.grids(c.n, c.components(), c.variant.grid_size(c.n) + c.gap()),
                    is_real, potential);
  Array kinetic = c.array(3, consecutive(size), true, diagonal);
  c.run(ferry_pw_apply, plan,
        ferry_apply_args{sizeof(ferry_apply_args), c.count(), from.data(), from_distance,
                         (in_place ? from : to).data(), to_distance, v.data(),
                         extra == with_diagonal ? kinetic.data() : nullptr,
                         extra == with_output_plan ? other.get() : nullptr, keep, c.factor_kind, 0,
                         c.factor_distance()});
  v.require_unchanged();
  (in_place ? to : from).require_unchanged();
  if (in_place && targets.size() < list.size()) from.reinterpret(in_output, false);
  c.require_close((in_place ? from : to).read(), expected);
}

void check_density(const Case &c, bool weighted) {
  if (!Sample::wants(c.n)) return;
  CAPTURE(c.n, c.kind, c.factor_kind, c.variant.flags, c.variant.extra, c.seed, weighted);
  const GList list = c.list(c.kind, 0);
  const int64_t distance = std::ssize(list) + static_cast<int64_t>(c.seed % 2);
  const Values input = c.noise(0, c.count() * list.size());
  const Values before = c.noise(1, c.components() * points(c.n), true);
  std::vector<double> weights{2, c.seed % 4 < 2 ? 2 : 0.25, 1.5};
  while (std::ssize(weights) < c.bands) weights.push_back(weights.back() * 0.875);

  const std::vector<Values> psi = on_grid(c, list, input);
  Values expected = before;
  for (int64_t field = 0; field < c.count(); ++field) {
    const int64_t up = field - (field % c.band());
    for (int64_t at = 0; at < std::ssize(expected); ++at) {
      const int64_t r = at % points(c.n);
      const Complex turned =
          pauli(at / points(c.n), field - up, psi[up][r], psi[up + c.band() - 1][r]);
      expected[at] += c.scale() * (weighted ? weights[field / c.band()] : 1) *
                      (std::conj(psi[field][r]) * turned).real();
    }
  }

  Array from = c.array(0, consecutive(std::ssize(list), c.count(), distance), false, input);
  Array density = c.array(
      1, c.variant.grids(c.n, c.components(), c.variant.grid_size(c.n) + c.gap()), true, before);
  c.run(ferry_pw_add_density, c.plan(list, c.kind),
        ferry_density_args{sizeof(ferry_density_args), c.count(), from.data(), distance,
                           weighted ? weights.data() : nullptr, density.data(), c.factor_kind, 0,
                           c.factor_distance()});
  from.require_unchanged();
  c.require_close(density.read(), expected);
}

void check_convolve(const Case &c, bool has_partner, double keep, bool in_place) {
  if (!Sample::wants(c.n)) return;
  CAPTURE(c.n, c.kind, c.factor_kind, c.variant.flags, c.variant.extra, c.seed, has_partner, keep,
          in_place);
  const GList list = c.list(c.kind, 0);
  const int64_t size = points(c.n);
  const int64_t distance = c.variant.grid_size(c.n) + static_cast<int64_t>(c.seed % 2);
  const Values input = c.noise(0, c.count() * size, c.real());
  const Values before = in_place ? input : c.noise(1, input.size(), c.real());
  const Values kernel = c.noise(2, list.size(), c.factor_kind == FERRY_FACTOR_REAL);
  const Values partner = has_partner ? c.noise(3, size, c.real()) : Values(size, 1.0);

  Values expected;
  for (int64_t field = 0; field < c.count(); ++field) {
    Values grid = field_of(input, field, size);
    for (int64_t r = 0; r < size; ++r) grid[r] *= std::conj(partner[r]);
    Values spectrum = expected_coefficients(grid, c.n, list, 1).values;
    for (size_t g = 0; g < list.size(); ++g) spectrum[g] *= kernel[g];
    grid = expected_grid(spectrum, c.n, list, c.kind, c.scale()).values;
    for (int64_t r = 0; r < size; ++r)
      expected.push_back((keep * before[(field * size) + r]) + (partner[r] * grid[r]));
  }

  const Positions grids = c.variant.grids(c.n, c.count(), distance);
  Array from = c.array(0, grids, c.real(), input);
  Array to = c.array(1, grids, c.real(), keep != 0 ? before : scaled(before, std::nan("")));
  Array factors =
      c.array(2, consecutive(std::ssize(list)), c.factor_kind == FERRY_FACTOR_REAL, kernel);
  Array orbital = c.array(3, c.variant.grids(c.n), c.real(), partner);
  c.run(ferry_pw_convolve, c.plan(list, c.kind),
        ferry_convolve_args{sizeof(ferry_convolve_args), c.count(), from.data(), distance,
                            (in_place ? from : to).data(), distance, factors.data(),
                            has_partner ? orbital.data() : nullptr, keep, c.factor_kind, 0});
  factors.require_unchanged();
  orbital.require_unchanged();
  (in_place ? to : from).require_unchanged();
  c.require_close((in_place ? from : to).read(), expected);
}

using Kinds = std::initializer_list<std::array<int32_t, 2>>;  // of the plan, and of the factor

// Calls check(case, choice) for each pair of kinds, each option and each of the `choices`, on
// shapes and kinds of memory that are drawn at random.
template <class Check>
void check_combinations(Kinds kinds, int choices, const Check &check) {
  Sample sample;
  std::mt19937_64 random(7);
  for (const auto &[kind, factor_kind] : kinds) {
    for (uint64_t options = 0; options < 8; ++options) {
      for (int choice = 0; choice < choices; ++choice) {
        const uint64_t seed = random() % 100000;
        // The two largest shapes come up less often.
        const size_t drawn = random() % shapes.size();
        const Dims n = shapes[points(shapes[drawn]) > 5000 && seed % 3 != 0 ? seed % 7 : drawn];
        sample.add([=, c = Case{n, kind, factor_kind, Variant::nth(options + (8 * (seed % 6))),
                                seed}] { check(c, choice); });
      }
    }
  }
  sample.run();
}

constexpr int32_t real = FERRY_FACTOR_REAL;
constexpr int32_t complex = FERRY_FACTOR_COMPLEX;
constexpr int32_t spinor = FERRY_FACTOR_SPINOR;

}  // namespace

TEST_CASE("applying a potential", "[operators]") {
  check_combinations({{FERRY_PW_REAL, real},
                      {FERRY_PW_REAL_HALF, real},
                      {FERRY_PW_COMPLEX, real},
                      {FERRY_PW_COMPLEX, complex},
                      {FERRY_PW_COMPLEX, spinor}},
                     12, [](const Case &c, int choice) {
                       check_apply(c, static_cast<Extra>(choice / 4), choice % 2 == 0 ? 0 : -1.5,
                                   choice % 4 >= 2);
                     });
}

// Random cells touch every row. These two lists do not, so their plans lay out a plane differently.
TEST_CASE("applying a potential onto a wider or a narrower sphere", "[operators]") {
  Sample sample;
  uint64_t seed = 0;
  for (const auto &[kind, factor_kind] :
       {std::pair{FERRY_PW_REAL, real}, {FERRY_PW_COMPLEX, real}, {FERRY_PW_COMPLEX, spinor}}) {
    for (const auto &radii : {std::array{0.1, 0.45}, std::array{0.45, 0.1}}) {
      for (const uint64_t variant : {0, 1}) {
        const Case c{{35, 48, 10}, kind, factor_kind, Variant::nth(variant), ++seed, radii};
        sample.add([=] { check_apply(c, with_output_plan, 0, false); });
      }
    }
  }
  sample.run();
}

TEST_CASE("adding a density", "[operators]") {
  check_combinations({{FERRY_PW_REAL, real},
                      {FERRY_PW_REAL_HALF, real},
                      {FERRY_PW_COMPLEX, real},
                      {FERRY_PW_COMPLEX, spinor}},
                     4, [](const Case &c, int choice) { check_density(c, choice % 2 == 0); });
}

TEST_CASE("convolving", "[operators]") {
  check_combinations({{FERRY_PW_REAL, real},
                      {FERRY_PW_REAL, complex},
                      {FERRY_PW_REAL_HALF, real},
                      {FERRY_PW_REAL_HALF, complex},
                      {FERRY_PW_COMPLEX, real},
                      {FERRY_PW_COMPLEX, complex}},
                     8, [](const Case &c, int choice) {
                       check_convolve(c, choice >= 4, choice % 2 == 0 ? 0 : -1.5, choice % 4 >= 2);
                     });
}

// The host has a pass for each radix in which the two directions meet.
TEST_CASE("operators with every radix along y and z", "[operators]") {
  Sample sample;
  for (int64_t length = 1; length <= 256; length += length < 70 ? 1 : 13) {
    const auto seed = static_cast<uint64_t>(3 * length);
    const auto kind = static_cast<int32_t>(length % 3);
    const Variant variant = Variant::nth(length / 3 % 2);
    sample.add([=] {
      check_apply({{32, length, 1}, kind, real, variant, seed}, plain, 0, false);
      check_density({{32, length, 1}, kind, real, variant, seed}, true);
      check_convolve({{3, 4, length}, kind, real, variant, seed}, false, 0, false);
    });
  }
  sample.run();
}

// The seeds give three bands in pageable, device and pinned memory. A GPU takes them in parts.
TEST_CASE("operators on grids large enough for threads", "[operators]") {
  Sample sample;
  for (const uint64_t seed : {2051, 2729, 3413}) {
    const Case c{{60, 54, 48},
                 FERRY_PW_COMPLEX,
                 seed == 2729 ? spinor : real,
                 Variant::nth(seed == 2051 ? 4 : 0),
                 seed};
    sample.add([=] { check_apply(c, with_diagonal, 1, false); });
    sample.add([=] { check_density(c, true); });
    sample.add(
        [=] { check_convolve({c.n, c.kind, real, c.variant, seed}, seed == 2051, 1, true); });
  }
  sample.run();
}

// The host gives each band a lane.
TEST_CASE("operators on many bands of a small grid", "[operators]") {
  Sample sample;
  for (int64_t length = 1; length <= 72; ++length) {
    const auto seed = static_cast<uint64_t>(length);
    Case c{{5, 6, 7}, FERRY_PW_COMPLEX, real, Variant::nth(seed % 5), seed};
    c.n[0] = length;
    if (length % 4 == 0) std::ranges::rotate(c.n, c.n.begin() + (length / 4 % 3));
    if (length % 3 == 0) c.radii = {0.3, 0.3};
    c.bands = std::array{14, 16, 31}[seed / 2 % 3];
    sample.add([=] {
      check_apply(c, seed % 2 == 0 ? plain : with_diagonal, seed % 3 == 0 ? 0 : -0.5, seed % 4 < 2);
      check_density(c, seed % 7 != 0);
    });
  }
  sample.run();
}

// Short rows that reach a quarter of the grid go there and back in one pass.
TEST_CASE("operators on many bands, with short rows of each length", "[operators]") {
  Sample sample;
  for (uint64_t seed = 30; seed < 66; ++seed) {
    const auto length = static_cast<int64_t>(seed / 2);
    const Dims n{length, 4 + static_cast<int64_t>(seed * 5 % 22), seed % 7 == 0 ? 28 : 4};
    Case c{n, FERRY_PW_COMPLEX, real, Variant::nth(seed % 4), seed};
    c.lists[0] = low_frequencies(n, 0);
    c.bands = 15;
    sample.add([=] {
      check_apply(c, seed % 3 == 0 ? with_diagonal : plain, seed % 5 == 0 ? -0.5 : 0, seed % 4 < 2);
      check_density(c, true);
    });
  }
  sample.run();
}

// The host skips the frequencies past a quarter of the grid, unless the list has one.
TEST_CASE("operators on lists that reach a quarter of the grid, or just past it", "[operators]") {
  Sample sample;
  uint64_t seed = 0;
  for (const Dims &n :
       {Dims{24, 32, 2}, Dims{48, 64, 1}, Dims{32, 48, 1}, Dims{64, 24, 1}, Dims{128, 8, 1},
        Dims{8, 144, 1}, Dims{8, 256, 1}, Dims{512, 8, 1}, Dims{50, 54, 1}}) {
    for (const int64_t excess : {0, 0, 0, 1, 2, 3, 4}) {
      ++seed;
      Case c{n, static_cast<int32_t>(seed % 3), real, Variant::nth(seed / 3 % 2), seed};
      c.lists = {low_frequencies(n, excess), low_frequencies(n, excess == 0 ? 1 + (seed % 4) : 0)};
      if (!c.real() && (excess == 0 || seed % 2 == 0)) c.bands = 8;
      sample.add([=] {
        check_apply(c, plain, 0, false);
        check_apply(c, with_output_plan, 0, false);
        check_density(c, true);
        check_convolve(c, false, 0, false);
      });
    }
  }
  sample.run();
}

// The host composes these, where it fuses the others.
TEST_CASE("operators on thin grids", "[operators]") {
  Sample sample;
  uint64_t seed = 0;
  for (const Dims &n : {Dims{1, 72, 64}, Dims{4200, 2, 1}, Dims{2, 1, 4200}}) {
    for (const int32_t kind : {FERRY_PW_REAL, FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX}) {
      seed += 7;
      const Case c{n, kind, real, Variant::nth(seed), seed};
      sample.add([=] {
        check_apply(c, static_cast<Extra>(c.seed % 3), 1, false);
        check_density(c, true);
        check_convolve(c, c.seed % 2 == 0, 0, true);
      });
    }
  }
  sample.run();
}
