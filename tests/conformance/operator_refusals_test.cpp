// What the operators do with bad, empty and poisoned input.
#include <algorithm>
#include <cmath>

#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

using namespace ferry::test;

namespace {

constexpr Dims n{6, 5, 4};
constexpr int64_t size = 3;

// Valid arguments for each operator, whose arrays must come through every refusal unchanged.
struct Calls {
  template <class Args, class Call, class Change>
  void refuse(const Call &call, const ferry::PwPlan &on, Args args, const Change &change,
              std::initializer_list<std::string> words) {
    change(args);
    require_refused(call(on.get(), &args, 1, nullptr), words);
    for (const Array *array : {&input, &output, &grids, &results}) array->require_unchanged();
  }

  GList list{{0, 0, 0}, {1, 2, 1}, {2, -1, 0}};
  ferry::PwPlan plan{n, list, FERRY_PW_COMPLEX};
  ferry::PwPlan real_plan{n, list, FERRY_PW_REAL};
  Array input{consecutive(4 * size), false, some_memtype(1)};
  Array output{consecutive(4 * size), false, some_memtype(0)};
  Array grids{consecutive(4 * points(n)), false, some_memtype(1)};
  Array results{consecutive(4 * points(n)), false, some_memtype(0)};
  ferry_apply_args apply{sizeof apply,
                         2,
                         input.data(),
                         size,
                         output.data(),
                         size,
                         grids.data(),
                         nullptr,
                         nullptr,
                         0,
                         0,
                         0,
                         0};
  ferry_density_args density{
      sizeof density, 2, input.data(), size, nullptr, results.data(), 0, 0, 0};
  ferry_convolve_args convolve{sizeof convolve,
                               2,
                               grids.data(),
                               points(n),
                               results.data(),
                               points(n),
                               input.data(),
                               nullptr,
                               0,
                               0,
                               0};
};

using Words = std::initializer_list<std::string>;

bool has_nan(const Values &values, int64_t field, int64_t length) {
  return std::any_of(values.begin() + (field * length), values.begin() + ((field + 1) * length),
                     [](Complex value) { return std::isnan(std::norm(value)); });
}

}  // namespace

TEST_CASE("apply refuses bad arguments by name", "[operators][errors]") {
  Calls c;
  const auto refuse = [&](const auto &change, Words words) {
    c.refuse(ferry_pw_apply, c.plan, c.apply, change, words);
  };
  refuse([](auto &a) { a.input = nullptr; }, {"input is null"});
  refuse([](auto &a) { a.output = nullptr; }, {"output is null"});
  refuse([](auto &a) { a.potential = nullptr; }, {"potential is null"});
  refuse([](auto &a) { a.count = -1; }, {"count is -1"});
  refuse([](auto &a) { a.flags = 1; }, {"flags is 1"});
  refuse([](auto &a) { a.struct_size = 8; }, {"args->struct_size is 8"});
  refuse([](auto &a) { a.potential_kind = 3; }, {"potential_kind is 3"});
  refuse([](auto &a) { a.output_distance = 2; }, {"output", "distance of 2"});
  refuse([](auto &a) { a.count = 3, a.potential_kind = FERRY_FACTOR_SPINOR; }, {"count is 3"});
  refuse([&](auto &a) { a.output = c.input.at(2); }, {"input", "output", "overlap"});
  refuse([&](auto &a) { a.output = c.input.data(), a.output_distance = 4; }, {"equal distances"});
  refuse([&](auto &a) { a.output = c.grids.data(); }, {"potential", "overlap"});
  refuse([](auto &a) { a.diagonal = a.output; }, {"diagonal", "overlap"});
  for (const int32_t kind : {FERRY_FACTOR_COMPLEX, FERRY_FACTOR_SPINOR}) {
    c.refuse(ferry_pw_apply, c.real_plan, c.apply, [&](auto &a) { a.potential_kind = kind; },
             {"potential_kind", "FERRY_PW_COMPLEX"});
  }
  const auto refuse_plan = [&](const ferry::PwPlan &other, Words words) {
    refuse([&](auto &a) { a.output_plan = other.get(); }, words);
  };
  refuse_plan({{6, 5, 5}, c.list, FERRY_PW_COMPLEX}, {"output_plan", "6 x 5 x 5", "6 x 5 x 4"});
  refuse_plan({n, c.list, FERRY_PW_COMPLEX, FERRY_SINGLE}, {"output_plan", "single", "double"});
  refuse_plan({n, c.list, FERRY_PW_COMPLEX, 0, {7, 0}}, {"output_plan", "padded_n 7 x 5"});
  refuse_plan(c.real_plan, {"output_plan", "real"});
  const ferry::PwPlan other(n, c.list, FERRY_PW_COMPLEX);
  refuse([&](auto &a) { a.output_plan = other.get(), a.diagonal = a.input; },
         {"diagonal", "output_plan"});
  require_refused(ferry_pw_apply(nullptr, &c.apply, 1, nullptr), {"the plan is null"});
  require_refused(ferry_pw_apply(c.plan.get(), nullptr, 1, nullptr), {"args is null"});
}

TEST_CASE("add_density and convolve refuse bad arguments by name", "[operators][errors]") {
  Calls c;
  const auto density = [&](const auto &change, Words words) {
    c.refuse(ferry_pw_add_density, c.plan, c.density, change, words);
  };
  density([](auto &a) { a.input = nullptr; }, {"input is null"});
  density([](auto &a) { a.density = nullptr; }, {"density is null"});
  density([](auto &a) { a.density_kind = FERRY_FACTOR_COMPLEX; }, {"density_kind is 1"});
  density([](auto &a) { a.count = 1, a.density_kind = FERRY_FACTOR_SPINOR; }, {"count is 1"});
  density([](auto &a) { a.input = a.density; }, {"input", "density", "overlap"});
  density([&](auto &a) { a.weights = c.results.data(); }, {"weights", "overlap"});
  if (some_memtype(1) == FERRY_MEMORY_DEVICE) {
    density([&](auto &a) { a.weights = c.grids.data(); }, {"weights", "host memory"});
  }
  c.refuse(ferry_pw_add_density, c.real_plan, c.density,
           [](auto &a) { a.density_kind = FERRY_FACTOR_SPINOR; }, {"density_kind is 2"});

  const auto convolve = [&](const auto &change, Words words) {
    c.refuse(ferry_pw_convolve, c.plan, c.convolve, change, words);
  };
  convolve([](auto &a) { a.input = nullptr; }, {"input is null"});
  convolve([](auto &a) { a.output = nullptr; }, {"output is null"});
  convolve([](auto &a) { a.kernel = nullptr; }, {"kernel is null"});
  convolve([](auto &a) { a.kernel_kind = FERRY_FACTOR_SPINOR; }, {"kernel_kind is 2"});
  convolve([](auto &a) { a.partner = a.output; }, {"partner", "overlap"});
  convolve([](auto &a) { a.kernel = a.output; }, {"kernel", "overlap"});
}

TEST_CASE("exchange refuses bad arguments by name", "[operators][exchange][errors]") {
  Calls c;
  const auto valid = ferry::detail::describe<ferry_exchange_args>([&](ferry_exchange_args &a) {
    a.count = a.orbital_count = 2, a.input = c.input.data(), a.output = c.output.data();
    a.input_distance = a.output_distance = size, a.band_plan = c.plan.get();
    a.orbitals = a.kernel = c.grids.data(), a.orbital_distance = points(n);
  });
  const auto refuse = [&](const auto &change, Words words) {
    c.refuse(ferry_pw_exchange, c.plan, valid, change, words);
  };
  refuse([](auto &a) { a.orbitals = nullptr; }, {"orbitals is null"});
  refuse([](auto &a) { a.kernel = nullptr; }, {"kernel is null"});
  refuse([](auto &a) { a.orbital_count = -1; }, {"orbital_count is -1"});
  refuse([](auto &a) { a.orbital_distance = 7; }, {"orbitals", "distance of 7"});
  refuse([](auto &a) { a.components = 3; }, {"components is 3"});
  refuse([](auto &a) { a.components = 2, a.orbital_count = 1; }, {"orbital_count is 1", "even"});
  refuse([](auto &a) { a.with_itself = 1; }, {"orbital_count", "with_itself"});
  refuse([](auto &a) { a.input = a.output; }, {"input", "output", "overlap"});
  refuse([](auto &a) { a.orbitals = a.output; }, {"orbitals", "overlap"});
  refuse([&](auto &a) { a.orbital_output = c.grids.data(), a.orbital_output_distance = points(n); },
         {"orbital_output", "overlap"});
  refuse([&](auto &a) { a.band_weights = c.results.data(); }, {"band_weights", "orbital_output"});
  refuse([&](auto &a) { a.band_plan = c.real_plan.get(); }, {"band_plan", "real"});
  const ferry::PwPlan other({6, 5, 5}, c.list, FERRY_PW_COMPLEX);
  refuse([&](auto &a) { a.orbital_plan = other.get(); }, {"orbital_plan", "6 x 5 x 5"});
  if (some_memtype(1) == FERRY_MEMORY_DEVICE)
    refuse([&](auto &a) { a.weights = c.grids.data(); }, {"weights", "host memory"});
}

TEST_CASE("with no fields or no G vectors, an operator adds nothing", "[operators]") {
  Calls c;
  c.apply.count = c.density.count = c.convolve.count = 0;
  c.apply.input = c.apply.output = c.density.density = nullptr;
  require_success(ferry_pw_apply(c.plan.get(), &c.apply, 1, nullptr));
  require_success(ferry_pw_add_density(c.plan.get(), &c.density, 1, nullptr));
  require_success(ferry_pw_convolve(c.plan.get(), &c.convolve, 1, nullptr));
  c.results.require_unchanged();

  const ferry::PwPlan empty(n, {}, FERRY_PW_COMPLEX);
  const Values none;
  std::vector<double> ones(points(n), 1.0);
  empty.add_density({.input = none, .density = ones});
  CHECK(ones == std::vector<double>(points(n), 1.0));
  for (const double keep : {0.0, 0.5}) {
    Values list(size, 4.0);
    Values grid(points(n), 4.0);
    empty.apply(
        {.input = none, .output = list, .potential = ones, .output_plan = &c.plan, .keep = keep});
    empty.convolve({.input = grid, .output = grid, .kernel = none, .keep = keep});
    CHECK(list == Values(size, 4 * keep));
    CHECK(grid == Values(points(n), 4 * keep));
  }
}

TEST_CASE("a NaN in one band reaches no other band's output", "[operators]") {
  const int32_t kind = GENERATE(as<int32_t>{}, FERRY_PW_REAL, FERRY_PW_COMPLEX);
  const Dims shape = GENERATE(Dims{6, 5, 4}, Dims{37, 10, 4});
  const GList list = sphere(shape, 0.3, 0);
  const ferry::PwPlan plan(shape, list, kind);
  const int64_t length = std::ssize(list);
  const std::vector<double> ones(points(shape), 1.0);
  Values bands = white_noise(5 * length, 1);
  bands[length + 1] = std::nan("");
  plan.apply({.count = 5, .input = bands, .output = bands, .potential = ones});

  Values fields = white_noise(5 * points(shape), 1, true);
  fields[points(shape) + 1] = std::nan("");
  Array grids(consecutive(std::ssize(fields)), kind == FERRY_PW_REAL, FERRY_MEMORY_HOST, fields);
  const ferry_convolve_args args{sizeof args,
                                 5,
                                 grids.data(),
                                 points(shape),
                                 grids.data(),
                                 points(shape),
                                 ones.data(),
                                 nullptr,
                                 0,
                                 0,
                                 0};
  require_success(ferry_pw_convolve(plan.get(), &args, 1, nullptr));
  for (int64_t band = 0; band < 5; ++band) {
    CHECK(has_nan(bands, band, length) == (band == 1));
    CHECK(has_nan(grids.read(), band, points(shape)) == (band == 1));
  }
}
