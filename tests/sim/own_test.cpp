// ferry's own kernel: when it is chosen, what it costs, and what its settings and failures do.
#include <algorithm>
#include <cstdlib>

#include "sim/fixture.hpp"

using namespace ferry::test;

TEST_CASE("the kernel's threads have work on the usual lengths", "[sim]") {
  setenv("FERRY_GPU_FFT", "own", 1);
  for (const int64_t length :
       {48,  54,  60,  64,  72,  75,  80,  81,  90,  96,  100, 108, 120, 125, 128,
        135, 144, 150, 160, 162, 180, 192, 200, 216, 225, 240, 243, 250, 256}) {
    // The first launch is along z.
    const Dims n{16, 12, length};
    const ferry::PwPlan plan(n, whole_box(n), FERRY_PW_COMPLEX);
    Values grid(points(n));
    const Values list(grid.size());
    machine().first_launch = {};
    plan.backward(list, grid);
    const auto [slots, busy] = machine().first_launch;
    CAPTURE(length, slots, busy);
    CHECK(100 * busy >= 85 * slots);
  }
  setenv("FERRY_GPU_FFT", "vendor", 1);
}

namespace {

// A plan reads the route and the tuning when it is made.
ferry::PwPlan own_plan(const Dims &n, const GList &list, int32_t kind, Environment settings = {}) {
  machine();
  settings.emplace("FERRY_GPU_FFT", "own");
  for (const auto &[name, value] : settings) setenv(name.c_str(), value.c_str(), 1);
  const auto unset = [](const Environment *all) {
    for (const auto &[name, value] : *all) unsetenv(name.c_str());
  };
  const std::unique_ptr<const Environment, decltype(unset)> restore(&settings, unset);
  return {n, list, kind};
}

Outcome client(const Environment &settings) {
  return run({built("tests/loader/client")}, on_backend("sim", settings));
}

// A density that depends on apply with each of its extras. A complex plan takes spinors.
std::vector<double> results_with(int32_t kind, const Environment &tuning) {
  constexpr int64_t count = 10;
  const Dims n{18, 7, 5};
  const GList list = sphere(n, 0.3, 0);
  const bool spinor = kind == FERRY_PW_COMPLEX;
  const ferry::PwPlan plan = own_plan(n, list, kind, tuning);
  const ferry::PwPlan other = own_plan(n, whole_box(n), kind, tuning);
  const auto reals = [](size_t size, uint64_t seed) {
    std::vector<double> values;
    for (const Complex &value : white_noise(size, seed)) values.push_back(value.real());
    return values;
  };
  Values waves = white_noise(count * list.size(), 1);
  Values wide(count * points(n));
  const std::vector<double> potential = reals((spinor ? 4 : 1) * points(n), 2);
  const std::vector<double> diagonal = reals(list.size(), 3);
  const std::vector<double> weights = reals(count, 4);
  std::vector<double> results = potential;
  plan.apply({.count = count,
              .input = waves,
              .output = waves,
              .potential = potential,
              .diagonal = diagonal,
              .keep = 0.5,
              .spinor = spinor});
  plan.apply({.count = count,
              .input = waves,
              .output = wide,
              .potential = potential,
              .output_plan = &other,
              .spinor = spinor});
  other.add_density(
      {.count = count, .input = wide, .weights = weights, .density = results, .spinor = spinor});
  return results;
}

// The density of two bands, after a potential of 3 on one plane wave.
bool use_own_operators() {
  const Dims n{20, 3, 2};
  const ferry::PwPlan plan = own_plan(n, {{1, 1, 0}}, FERRY_PW_COMPLEX, {{"FERRY_GPU_BANDS", "1"}});
  Values waves{1.0, 2.0};
  const std::vector<double> potential(points(n), 3);
  std::vector<double> density(points(n), 1);
  plan.apply({.count = 2, .input = waves, .output = waves, .potential = potential}, 1.0 / 120);
  plan.add_density({.count = 2, .input = waves, .density = density});
  return std::ranges::all_of(density, [](double value) { return std::abs(value - 46) < 1e-12; });
}

}  // namespace

TEST_CASE("apply on 128^3 moves at most 130 MB for a band, in five launches", "[sim][own]") {
  const Dims n{128, 128, 128};
  const GList list = sphere(n, 0.25, 0);
  const ferry::PwPlan plan = own_plan(n, list, FERRY_PW_COMPLEX);
  const Values noise = white_noise(list.size(), 1);
  ferry::Buffer<Complex> wave(list.size(), FERRY_MEMORY_DEVICE);
  ferry::Buffer<double> potential(points(n), FERRY_MEMORY_DEVICE);
  ferry::copy(noise, wave);
  ferry::copy(std::vector<double>(points(n), 1), potential);
  const Counters cost = cost_of([&] {
    plan.apply({.input = wave, .output = wave, .potential = potential},
               1 / static_cast<double>(points(n)));
  });
  Values back(list.size());
  ferry::copy(wave, back);
  CHECK(rms_error(back, noise) <= 2 * tolerance * rms(noise));
  CHECK(cost.launches == 5);
  CHECK(cost.bytes_copied + cost.plans_made == 0);
  CHECK(cost.bytes_moved <= 130'000'000);
  // The potential and four passes over the 65 columns are a floor, so the count misses neither.
  CHECK(cost.bytes_moved > (8 * points(n)) + (int64_t{4} * 16 * 65 * 128 * 128));
}

TEST_CASE("a batch on the own route takes three launches each way, and no vendor plan",
          "[sim][own]") {
  const int32_t kind = GENERATE(as<int32_t>{}, FERRY_PW_REAL, FERRY_PW_COMPLEX);
  constexpr int64_t count = 16;
  const Dims n{15, 14, 9};
  const GList list = sphere(n, 0.25, 0);
  const ferry::PwPlan plan = own_plan(n, list, kind);
  ferry::Buffer<double> grids(2 * count * points(n), FERRY_MEMORY_DEVICE);
  ferry::Buffer<Complex> lists(count * list.size(), FERRY_MEMORY_DEVICE);
  ferry::Buffer<double> density(points(n), FERRY_MEMORY_DEVICE);
  const auto require_launches = [](int64_t launches, const auto &call) {
    const Counters cost = cost_of(call);
    CHECK(std::array{cost.launches, cost.bytes_copied, cost.plans_made} ==
          std::array<int64_t, 3>{launches, 0, 0});
  };
  require_launches(3, [&] {
    require_success(ferry_pw_forward_many(plan.get(), count, grids.data(), points(n), lists.data(),
                                          list.size(), 1, nullptr));
  });
  require_launches(3, [&] {
    require_success(ferry_pw_backward_many(plan.get(), count, lists.data(), list.size(),
                                           grids.data(), points(n), 1, nullptr));
  });
  require_launches(3,
                   [&] { plan.add_density({.count = count, .input = lists, .density = density}); });
  const ferry_convolve_args args{
      sizeof args, count, grids.data(),         points(n), grids.data(), points(n), lists.data(),
      nullptr,     0,     FERRY_FACTOR_COMPLEX, 0};
  require_launches(5, [&] { require_success(ferry_pw_convolve(plan.get(), &args, 1, nullptr)); });
}

TEST_CASE("the tuning changes no bit of a result, and both routes agree", "[sim][own]") {
  const int32_t kind = GENERATE(as<int32_t>{}, FERRY_PW_REAL, FERRY_PW_COMPLEX);
  const std::vector<double> usual = results_with(kind, {});
  CHECK(results_with(kind, {{"FERRY_GPU_BANDS", "2"}, {"FERRY_GPU_LINES", "7"}}) == usual);
  CHECK(results_with(kind, {{"FERRY_GPU_BANDS", "1"}, {"FERRY_GPU_LINES", "2"}}) == usual);
  CHECK(results_with(kind, {{"FERRY_GPU_THREADS", "256"}, {"FERRY_GPU_LINES", "64"}}) == usual);
  const std::vector<double> composed = results_with(kind, {{"FERRY_GPU_FFT", "vendor"}});
  const Values expected(composed.begin(), composed.end());
  CHECK(rms_error({usual.begin(), usual.end()}, expected) <= 6 * tolerance * rms(expected));
}

TEST_CASE("an idle plan on the own route holds under 20 bytes for each G, on any grid",
          "[sim][own]") {
  const auto free_bytes = [] {
    ferry_device_info info{};
    info.struct_size = sizeof info;
    require_success(ferry_device_describe(&info));
    return info.free_bytes;
  };
  const GList list = sphere({40, 40, 40}, 0.25, 0);
  for (const int32_t kind : {FERRY_PW_REAL, FERRY_PW_COMPLEX}) {
    for (const int64_t n : {40, 400}) {
      const size_t before = free_bytes();
      const ferry::PwPlan plan = own_plan({n, n, n}, list, kind);
      CHECK(before - free_bytes() < 20 * list.size());
    }
  }
}

TEST_CASE("transform lengths that the own kernel lacks", "[.]") {
  for (const Dims &n : {Dims{4, 17, 2}, Dims{520, 1, 2}}) {
    const Values ones(points(n), 1.0);
    Values sum(1);
    const ferry::PwPlan plan(n, GList{{0, 0, 0}}, FERRY_PW_COMPLEX);
    CHECK(cost_of([&] { plan.forward(ones, sum); }).plans_made > 0);
    CHECK(std::abs(sum[0] - static_cast<double>(points(n))) < 1e-10);
  }
}

TEST_CASE("other lengths go to the vendor's FFT, and the log says why", "[sim][own]") {
  require_words(
      require_clean(run_hidden("transform lengths that the own kernel lacks",
                               on_open_sim({{"FERRY_GPU_FFT", "own"}, {"FERRY_LOG", "info"}})))
          .output,
      {"4x17x2 grid to the vendor's FFT, because 17 has a prime factor above 13",
       "520 is above 512"});
}

TEST_CASE("FERRY_GPU_FFT is shown and checked, and auto takes the kernel if it is alone",
          "[sim][own]") {
  const auto info = [](const Environment &settings) {
    return require_clean(run({built("core/layers/info/ferry-info")}, on_backend("sim", settings)))
        .output;
  };
  require_words(info({{"FERRY_GPU_FFT", ""}}),
                {"FERRY_GPU_FFT=auto: plane-wave plans use the faster"});
  require_words(info({{"FERRY_GPU_FFT", " Own "}}),
                {"FERRY_GPU_FFT=own: plane-wave plans use ferry's own"});
  const std::string tuned = info({{"FERRY_GPU_FFT", "vendor"}, {"FERRY_GPU_LINES", "8"}});
  require_words(tuned, {"the vendor's FFT, and the core composes their operators"});
  CHECK(tuned.find("check the spelling") == std::string::npos);
  require_words(info({{"FERRY_GPU_FTT", "own"}}), {"check the spelling"});
  require_words(client({{"FERRY_GPU_FFT", "cufft"}}).output,
                {"error=", "FERRY_GPU_FFT=\"cufft\"", "auto, own, vendor"});
  require_words(client({{"FERRY_GPU_FFT", "own"}, {"FERRY_GPU_THREADS", "1024"}}).output,
                {"error=", "FERRY_GPU_THREADS=\"1024\"", "32 to 256"});

  Environment no_fft{{"FERRY_SIM_FFT", "off"}, {"FERRY_LOG", "info"}};
  no_fft["FERRY_GPU_FFT"] = "vendor";
  require_words(require_clean(client(no_fft)).output,
                {"ferry warn", "Unset FERRY_GPU_FFT", "staging a plane-wave transform"});
  no_fft["FERRY_GPU_FFT"] = "auto";
  const Outcome alone = require_clean(client(no_fft));
  CHECK((mentions(alone, "ferry warn") && !mentions(alone, "staging")));
  no_fft["FERRY_GPU_FFT"] = "own";
  const Outcome own = require_clean(client(no_fft));
  CHECK((!mentions(own, "ferry warn") && !mentions(own, "staging")));
}

TEST_CASE("on a device that is nearly full, the own route adds each band once", "[sim][own]") {
  require_nothing_alive();
  constexpr int64_t count = 24;
  const Dims n{16, 16, 16};
  const ferry::PwPlan plan = own_plan(n, whole_box(n), FERRY_PW_COMPLEX);
  Values constant(count * points(n));
  for (int64_t band = 0; band < count; ++band) constant[band * points(n)] = 1;
  ferry::Buffer<Complex> waves(constant.size(), FERRY_MEMORY_DEVICE);
  ferry::Buffer<double> density(points(n), FERRY_MEMORY_DEVICE);
  std::vector<double> sums(points(n));
  ferry::copy(constant, waves);
  ferry::copy(sums, density);
  // The waves take 1.5 MiB, and each of the two kinds of scratch would take as much.
  const size_t usual = std::exchange(machine().memory, size_t{7} << 19);
  const Counters cost =
      cost_of([&] { plan.add_density({.count = count, .input = waves, .density = density}); });
  machine().memory = usual;
  ferry::copy(density, sums);
  CHECK(cost.launches > 3);
  CHECK(sums == std::vector<double>(points(n), count));
}

TEST_CASE("fail each call of the own operators", "[.]") {
  fail_each_call(use_own_operators);
}

TEST_CASE("the own route reports each failure, leaks nothing and does no harm", "[sim][own]") {
  require_each_failure_reported("fail each call of the own operators", 40);
}

TEST_CASE("the examples need no vendor FFT and no staging on the own route", "[.examples]") {
  const auto [program, label, margin] =
      GENERATE(std::tuple{"examples/hartree", "Hartree energy: ", 2e-10},
               std::tuple{"examples/bands", "\nGap: ", 2e-4});
  const TemporaryFolder folder;
  const Outcome outcome =
      run({built(program)},
          on_backend("sim",
                     {{"FERRY_SIM_FFT", "off"}, {"FERRY_GPU_FFT", "own"}, {"FERRY_LOG", "info"}}),
          folder.path());
  INFO(outcome.output);
  require_words(outcome.output, {"Backend: sim"});
  CHECK((!mentions(outcome, "staging") && !mentions(outcome, "composing")));
  CHECK(std::abs(number_after(outcome, label) -
                 number_after(run({built(program)}, {}, folder.path()), label)) < margin);
}
