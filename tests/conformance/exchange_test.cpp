// Exact exchange in each of its forms, against the sum over pairs that defines it.
#include <cmath>
#include <map>
#include <optional>
#include <random>

#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"
#include "support/sample.hpp"

using namespace ferry::test;
using ferry::detail::describe;

namespace {

enum Form : uint8_t { two_sets, with_itself, mutual };
enum Symmetry : uint8_t { even, odd_kernel, one_odd_value, lacks_opposites };

struct Case {
  Dims n;
  int32_t kind = FERRY_PW_COMPLEX;
  Form form = two_sets;
  Symmetry symmetry = even;
  Variant variant{};
  uint64_t seed = 1;
  int64_t components = 1;
  std::array<int64_t, 2> counts{3, 2};  // of bands and of orbitals
  std::array<bool, 2> has_lists{};
  double keep = 0;
  bool is_weighted = true;

  [[nodiscard]] bool real() const { return kind != FERRY_PW_COMPLEX; }
  [[nodiscard]] GList halved(const GList &list, int32_t of_kind) const {
    return of_kind == FERRY_PW_REAL_HALF ? first_of_each_pair(list, n) : list;
  }
  [[nodiscard]] ferry::PwPlan plan(const GList &list, int32_t of_kind) const {
    return {n, list, of_kind, variant.flags, variant.padded_n(n)};
  }
};

// The bands or the orbitals. One of weight 0 that only acts on others holds NaN.
struct Set {
  Set(const Case &c, size_t which)
      : kind(c.real() ? static_cast<int32_t>((c.seed / 5 + which) % 2) : c.kind),
        fields(c.components * c.counts[which]),
        list(c.has_lists[which] ? c.halved(random_cells(c.n, 0.3, c.seed + which), kind) : GList{}),
        size(list.empty() ? points(c.n) : std::ssize(list)),
        distance((list.empty() ? c.variant.grid_size(c.n) : size) +
                 static_cast<int64_t>(c.seed % 2)),
        is_real(c.real() && list.empty()),
        values(white_noise(fields * size, (8 * c.seed) + which, is_real)),
        before(white_noise(fields * size, (8 * c.seed) + which + 2, is_real)) {
    if (!list.empty()) plan.emplace(c.plan(list, kind));
    for (int64_t band = 0; band < c.counts[which]; ++band) {
      const std::array choices{2.0, -0.75, 0.0, 1.0, 0.0, 0.0, 0.5};
      weights.push_back(c.is_weighted ? choices[(c.seed + band + which) % choices.size()] : 1);
      if (weights.back() == 0 && which == 1 && c.form == two_sets)
        std::fill_n(values.begin() + (band * c.components * size), c.components * size, NAN);
    }
    for (int64_t field = 0; field < fields; ++field) {
      const Values own(values.begin() + (field * size), values.begin() + ((field + 1) * size));
      grids.push_back(list.empty() ? own : expected_grid(own, c.n, list, kind, 1).values);
    }
  }

  [[nodiscard]] Array array(const Case &c, size_t operand, const Values &first) const {
    return {
        list.empty() ? c.variant.grids(c.n, fields, distance) : consecutive(size, fields, distance),
        c.variant.type(is_real), some_memtype(c.seed >> (3 + (2 * operand))), first};
  }

  int32_t kind;
  int64_t fields;
  GList list;  // empty for grids
  int64_t size;
  int64_t distance;
  bool is_real;
  Values values;
  Values before;
  std::optional<ferry::PwPlan> plan;
  std::vector<double> weights;
  std::vector<Values> grids;
};

Values kernel_for(const Case &c, const GList &list) {
  Values kernel = white_noise(list.size(), c.seed + 5, true);
  if (c.symmetry == odd_kernel) return kernel;
  std::map<int64_t, Complex> by_pair;
  for (size_t g = 0; g < list.size(); ++g) {
    const int64_t pair = std::min(cell_of(list[g], c.n), cell_of(list[g], c.n, -1));
    kernel[g] = by_pair.try_emplace(pair, kernel[g]).first->second;
  }
  if (c.symmetry == one_odd_value) kernel.back() += 1;
  return kernel;
}

Values expected_output(const Case &c, const Set &bands, const Set &orbitals, const GList &list,
                       const Values &kernel, double scale) {
  Values expected;
  for (int64_t i = 0; i < bands.fields; i += c.components) {
    std::vector<Values> sums(c.components, Values(points(c.n)));
    for (int64_t j = 0; j < orbitals.fields; j += c.components) {
      const double weight = orbitals.weights[j / c.components];
      if (weight == 0) continue;
      Values pair(points(c.n));
      for (int64_t at = 0; at < c.components * points(c.n); ++at) {
        const auto [part, r] = std::div(at, points(c.n));
        pair[r] += std::conj(orbitals.grids[j + part][r]) * bands.grids[i + part][r];
      }
      Values spectrum = expected_coefficients(pair, c.n, list, 1).values;
      for (size_t g = 0; g < list.size(); ++g) spectrum[g] *= kernel[g];
      pair = expected_grid(spectrum, c.n, list, c.kind, scale * weight).values;
      for (int64_t at = 0; at < c.components * points(c.n); ++at) {
        const auto [part, r] = std::div(at, points(c.n));
        sums[part][r] += orbitals.grids[j + part][r] * pair[r];
      }
    }
    for (Values &sum : sums) {
      if (!bands.list.empty()) sum = expected_coefficients(sum, c.n, bands.list, 1).values;
      expected.insert(expected.end(), sum.begin(), sum.end());
    }
  }
  for (size_t at = 0; at < expected.size(); ++at) expected[at] += c.keep * bands.before[at];
  return expected;
}

void check(const Case &c) {
  if (!Sample::wants(c.n)) return;
  CAPTURE(c.n, c.kind, c.form, c.symmetry, c.variant.flags, c.variant.extra, c.seed, c.components,
          c.counts, c.has_lists, c.keep, c.is_weighted);
  GList list = c.seed % 3 == 0 ? whole_box(c.n) : sphere(c.n, 0.5, 0);
  if (c.symmetry == lacks_opposites) list = random_cells(c.n, 0.9, c.seed + 2);
  list = c.halved(list, c.kind);
  const Values kernel = kernel_for(c, list);
  const Set bands(c, 0);
  const Set orbitals(c, 1);
  const Set &acting = c.form == with_itself ? bands : orbitals;
  // The result is then about as large as what is kept.
  double scale = 0.7 / std::sqrt(static_cast<double>(points(c.n) * std::ssize(list)));
  if (!acting.list.empty()) scale /= static_cast<double>(acting.size);
  if (!bands.list.empty()) scale /= std::sqrt(static_cast<double>(points(c.n) * bands.size));

  const auto old = [&](const Set &set) { return scaled(set.before, c.keep != 0 ? 1 : NAN); };
  Array input = bands.array(c, 0, bands.values);
  Array output = bands.array(c, 1, old(bands));
  Array partners = orbitals.array(c, 2, orbitals.values);
  Array second = orbitals.array(c, 3, old(orbitals));
  Array factors(consecutive(std::ssize(list)), c.variant.type(true), some_memtype(c.seed >> 11),
                kernel);
  const auto args = describe<ferry_exchange_args>([&](ferry_exchange_args &a) {
    a.count = bands.fields, a.input = input.data(), a.output = output.data();
    a.input_distance = a.output_distance = bands.distance;
    a.band_plan = bands.plan ? bands.plan->get() : nullptr;
    a.weights = c.is_weighted ? acting.weights.data() : nullptr;
    a.kernel = factors.data(), a.keep = c.keep;
    a.components = static_cast<int32_t>(c.components == 2 ? 2 : c.seed % 2);
    a.with_itself = c.form == with_itself ? 1 : 0;
    if (c.form == with_itself) return;
    a.orbital_count = orbitals.fields, a.orbitals = partners.data();
    a.orbital_distance = orbitals.distance;
    a.orbital_plan = orbitals.plan ? orbitals.plan->get() : nullptr;
    if (c.form == two_sets) return;
    a.orbital_output = second.data(), a.orbital_output_distance = orbitals.distance;
    a.band_weights = c.is_weighted ? bands.weights.data() : nullptr;
  });
  const ferry::PwPlan plan = c.plan(list, c.kind);
  {
    const std::optional<ferry::Stream> stream =
        c.seed / 7 % 2 == 0 ? std::nullopt : std::optional(ferry::Stream());
    require_success(ferry_pw_exchange(plan.get(), &args, scale, stream ? stream->get() : nullptr));
  }
  for (const Array *array : {&input, &partners, &factors}) array->require_unchanged();

  // The error of each transform on the way counts, and a pair has two.
  const auto require_close = [&](const Array &got, const Set &own, const Set &other) {
    const Values expected = expected_output(c, own, other, list, kernel, scale);
    REQUIRE(rms_error(got.read(), expected) <= 2 * c.variant.allowed_error() * rms(expected));
  };
  require_close(output, bands, acting);
  c.form == mutual ? require_close(second, orbitals, bands) : second.require_unchanged();
}

}  // namespace

TEST_CASE("exchange in every form", "[operators][exchange]") {
  constexpr std::array<Dims, 7> shapes{
      {{1, 6, 5}, {5, 4, 3}, {9, 17, 2}, {16, 7, 4}, {12, 12, 12}, {32, 20, 3}, {35, 9, 10}}};
  Sample sample;
  std::mt19937_64 random(11);
  for (const int32_t kind :
       {FERRY_PW_REAL, FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX, FERRY_PW_COMPLEX}) {
    for (const Form form : {two_sets, with_itself, mutual}) {
      for (int choice = 0; choice < 16; ++choice) {
        const auto draw = [&](uint64_t end) { return static_cast<int64_t>(random() % end); };
        const Case c{.n = shapes[draw(shapes.size())],
                     .kind = kind,
                     .form = form,
                     .symmetry = static_cast<Symmetry>(std::max<int64_t>(draw(6) - 2, 0)),
                     .variant = Variant::nth(draw(48)),
                     .seed = random() % 100000,
                     .components = 1 + (choice / 4 % 2),
                     .counts = {1 + draw(4), 1 + draw(4)},
                     .has_lists = {choice % 2 == 1, choice / 2 % 2 == 1},
                     .keep = choice < 8 ? 0 : -1.5,
                     .is_weighted = draw(4) != 0};
        sample.add([=] { check(c); });
      }
    }
  }
  sample.run();
}

TEST_CASE("exchange with itself shares a round trip only where that is exact",
          "[operators][exchange]") {
  for (const Symmetry symmetry : {even, odd_kernel, one_odd_value, lacks_opposites}) {
    for (const uint64_t seed : {3, 4}) {
      check({.n = {15, 12, 9},
             .form = seed == 3 ? with_itself : mutual,
             .symmetry = symmetry,
             .variant = Variant::nth(seed),
             .seed = seed,
             .is_weighted = false});
    }
  }
}

TEST_CASE("exchange on many bands, and on grids large enough for threads",
          "[operators][exchange]") {
  Sample sample;
  uint64_t seed = 0;
  for (const int32_t kind : {FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX}) {
    for (const Form form : {two_sets, with_itself, mutual}) {
      const Case many{{17, 6, 5}, kind, form, even, Variant::nth(++seed), seed, 1, {19, 17}};
      const Case large{{36, 32, 30}, kind, form, even, Variant::nth(seed + 1), seed, 1, {3, 2}};
      sample.add([=] { check(many); });
      sample.add([=] { check(large); });
    }
  }
  sample.run();
}

TEST_CASE("exchange with every radix along y and z", "[operators][exchange]") {
  Sample sample;
  uint64_t seed = 0;
  // A radix is the first pass of its own length, and both passes of its square.
  for (int64_t radix = 1; radix <= 17; ++radix) {
    for (const Dims &n : {Dims{19, radix, 2 * radix}, Dims{16, radix * radix, 1}}) {
      for (const int32_t kind : {FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX}) {
        const Case c{n,      kind, with_itself, even, Variant::nth(++seed % 5), seed, 1,
                     {3, 1}, {},   0,           false};
        sample.add([=] { check(c); });
      }
    }
  }
  sample.run();
}

// The padding makes each grid so long that a block holds only two.
TEST_CASE("exchange in several blocks", "[operators][exchange]") {
  for (const Form form : {two_sets, with_itself, mutual}) {
    check({.n = {6, 5, 2},
           .form = form,
           .variant = {.flags = 0, .extra = {1700, 1700}},
           .seed = 1U + form,
           .counts = {5, 3},
           .has_lists = {true, true},
           .keep = form == two_sets ? 0 : 0.5});
  }
}

TEST_CASE("exchange with no bands, no orbitals or no G vectors", "[operators][exchange]") {
  const Dims n{4, 3, 2};
  const ferry::PwPlan plan(n, whole_box(n), FERRY_PW_COMPLEX);
  const ferry::PwPlan empty(n, {}, FERRY_PW_COMPLEX);
  const Values ones(points(n), 1.0);
  const double zero = 0;
  for (const double keep : {0.0, 0.5}) {
    const auto run = [&](const ferry::PwPlan &on, const auto &change) {
      Values output(points(n), keep != 0 ? 4 : NAN);
      auto args = describe<ferry_exchange_args>([&](ferry_exchange_args &a) {
        a.count = a.orbital_count = 1, a.input = a.orbitals = a.kernel = ones.data();
        a.output = output.data(), a.keep = keep;
      });
      change(args);
      require_success(ferry_pw_exchange(on.get(), &args, 1, nullptr));
      CHECK(output == Values(points(n), 4 * keep));
    };
    run(plan, [](auto &a) { a.orbital_count = 0, a.orbitals = nullptr; });
    run(plan, [&](auto &a) { a.weights = &zero; });
    run(plan, [&](auto &a) { a.orbital_plan = empty.get(); });
    run(plan, [](auto &a) { a.count = 0, a.orbital_output = std::exchange(a.output, nullptr); });
    run(empty, [](auto &a) { a.kernel = nullptr; });
  }
}

TEST_CASE("in an exchange, a NaN in a band of weight 0 reaches no other", "[operators][exchange]") {
  const int32_t kind = GENERATE(as<int32_t>{}, FERRY_PW_REAL, FERRY_PW_COMPLEX);
  const Dims n = GENERATE(Dims{6, 5, 4}, Dims{20, 18, 15});
  const GList list = whole_box(n);
  const ferry::PwPlan plan(n, list, kind);
  const std::vector<double> kernel(list.size(), 1.0);
  const std::array<double, 5> weights{1, 0, 2, 0, 1};
  const int64_t size = points(n);
  Values bands = white_noise(5 * size, 1);
  Values output(bands.size());
  bands[size + 1] = NAN;
  const auto args = describe<ferry_exchange_args>([&](ferry_exchange_args &a) {
    a.count = 5, a.input = bands.data(), a.output = output.data(), a.band_plan = plan.get();
    a.input_distance = a.output_distance = size, a.with_itself = 1;
    a.weights = weights.data(), a.kernel = kernel.data();
  });
  require_success(ferry_pw_exchange(plan.get(), &args, 1, nullptr));
  for (int64_t band = 0; band < 5; ++band) {
    const Values own(output.begin() + (band * size), output.begin() + ((band + 1) * size));
    CHECK(std::isfinite(rms(own)) == (band != 1));
  }
}
