#include <numeric>
#include <random>

#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"
#include "support/sample.hpp"

using namespace ferry::test;

namespace {

struct Case {
  int64_t lines;
  std::vector<int64_t> n;
  bool real;
  double scale;
  uint64_t seed;
  Variant variant{};

  [[nodiscard]] Dims dims() const {
    return {n[0], n.size() > 1 ? n[1] : 1, n.size() > 2 ? n[2] : 1};
  }
  [[nodiscard]] int64_t size() const { return lines * points(dims()); }
  [[nodiscard]] int32_t kind() const { return real ? FERRY_FFT_REAL : FERRY_FFT_COMPLEX; }

  [[nodiscard]] Values dft_of_each_line(const Values &consecutive_lines, int sign) const {
    Values all;
    for (auto line = consecutive_lines.begin(); line != consecutive_lines.end();
         line += points(dims())) {
      std::ranges::copy(reference_dft({line, line + points(dims())}, dims(), sign),
                        std::back_inserter(all));
    }
    return scaled(all, scale);
  }
};

Values run(const ferry::PartialPlan &plan, const Case &c, bool forward, const Values &input,
           int64_t size) {
  Array from(consecutive(std::ssize(input)), c.variant.type(forward && c.real),
             some_memtype(c.seed), input);
  Array to(consecutive(size), c.variant.type(!forward && c.real), some_memtype(c.seed / 4));
  require_success((forward ? ferry_partial_forward : ferry_partial_backward)(
      plan.get(), from.data(), to.data(), c.scale, nullptr));
  from.require_unchanged();
  return to.read();
}

// With every cell in order, the plan has no map.
void check_partial(const Case &c, const std::vector<int64_t> &index, bool mapped) {
  CAPTURE(c.lines, c.n, c.real, c.scale, c.seed, c.variant.flags, mapped);
  const ferry_map_desc map = ferry::describe_map(c.size(), index);
  const ferry::PartialPlan plan(c.lines, c.n, c.kind(), mapped ? &map : nullptr, c.variant.flags);

  const Values signal = white_noise(c.size(), c.seed, c.real);
  const Values spectrum =
      c.dft_of_each_line(transposed(signal, c.lines, points(c.dims())), forward_sign);
  Expected list{.values = {}, .full_rms = rms(spectrum)};
  for (const int64_t cell : index) list.values.push_back(spectrum[cell]);
  REQUIRE(list.relative_error(run(plan, c, true, signal, std::ssize(index))) <=
          c.variant.allowed_error());

  const Values coefficients = white_noise(index.size(), c.seed + 1);
  Values box(c.size());
  for (size_t g = 0; g < index.size(); ++g) box[index[g]] = coefficients[g];
  const Values whole =
      transposed(c.dft_of_each_line(box, backward_sign), points(c.dims()), c.lines);
  const Expected back{.values = c.real ? real_parts(whole) : whole, .full_rms = rms(whole)};
  REQUIRE(back.relative_error(run(plan, c, false, coefficients, c.size())) <=
          c.variant.allowed_error());
}

void check_both_ways(const Case &c) {
  if (!Sample::wants(c.n)) return;
  std::vector<int64_t> index(c.size());
  std::iota(index.begin(), index.end(), 0);
  check_partial(c, index, false);
  std::ranges::shuffle(index, std::mt19937_64(c.seed));
  index.resize((index.size() + 1) / 2);
  check_partial(c, index, true);
}

}  // namespace

TEST_CASE("partial transforms of random shapes", "[partial]") {
  std::mt19937_64 random(5);
  const auto length = [&] { return 1 + static_cast<int64_t>(random() % 18); };
  Sample sample;
  for (uint64_t seed = 0; seed < 72; ++seed) {
    std::vector<int64_t> n(1 + (seed % 3));
    std::ranges::generate(n, length);
    sample.add([=, lines = length()] {
      check_both_ways({lines, n, seed % 2 == 0, seed % 4 < 2 ? 1 : -0.7, seed,
                       seed < 48 ? Variant{} : Variant::nth(1 + (seed / 4 % 3))});
    });
  }
  sample.run();
}

TEST_CASE("partial transforms large enough for threads", "[partial]") {
  check_both_ways({19, {45, 40}, true, 1, 2});
  check_both_ways({1001, {36}, false, 1, 3});
  check_both_ways({1001, {37}, true, 0.5, 4});
  check_both_ways({37, {34, 21}, false, -2, 5});
  check_both_ways({70, {17, 1, 30}, true, 1, 6, {FERRY_SINGLE}});
}

TEST_CASE("partial transforms of long lines", "[partial]") {
  check_both_ways({3, {4500}, true, 1, 7});
}

TEST_CASE("empty partial transforms succeed, and an empty list gives zeros", "[partial]") {
  for (const auto &[lines, n] : {std::pair{0, 4}, std::pair{4, 0}}) {
    const ferry::PartialPlan plan(lines, {n}, FERRY_FFT_REAL);
    require_success(ferry_partial_forward(plan.get(), nullptr, nullptr, 1, nullptr));
    require_success(ferry_partial_backward(plan.get(), nullptr, nullptr, 1, nullptr));
  }
  const ferry_map_desc none = ferry::describe_map(6, {});
  std::vector<double> signal(6, 1.0);
  ferry::PartialPlan(2, {3}, FERRY_FFT_REAL, &none).backward(Values{}, signal);
  CHECK(signal == std::vector<double>(6));
}

TEST_CASE("a bad partial descriptor is refused by name", "[partial]") {
  const auto create = [](int64_t lines, int64_t rank, const ferry_map_desc *map = nullptr) {
    const ferry_partial_desc desc{sizeof desc, lines, rank, {4, 4, 4}, map, FERRY_FFT_REAL, 0};
    ferry_partial_plan *plan = nullptr;
    return ferry_partial_plan_create(&desc, &plan);
  };
  require_refused(create(-1, 1), {"lines is -1"});
  require_refused(create(INT64_MAX, 1), {"lines is 9223372036854775807"});
  require_refused(create(2, 4), {"rank is 4"});
  const std::vector<int64_t> index{1, 8};
  const ferry_map_desc too_large = ferry::describe_map(9, index);
  require_refused(create(2, 1, &too_large), {"map->cells is 9", "8"});
  const ferry_map_desc outside = ferry::describe_map(8, index);
  require_refused(create(2, 1, &outside), {"index[1] is 8"});
}
