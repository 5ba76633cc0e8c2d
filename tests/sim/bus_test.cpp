// What crosses the bus for host arrays, and what a nearly full device does to an operator.
#include <algorithm>

#include "sim/fixture.hpp"

using namespace ferry::test;

namespace {

// A plan with pageable arrays for its operators.
struct Problem {
  explicit Problem(const Dims &dims, int64_t bands, int32_t flags = 0)
      : n(dims), count(bands), plan(n, list, FERRY_PW_COMPLEX, flags) {}

  void apply(double keep) {
    plan.apply({.count = count, .input = input, .output = output, .potential = grid, .keep = keep},
               1.0 / points(n));
  }
  void add_density() { plan.add_density({.count = count, .input = input, .density = grid}); }

  Dims n;
  int64_t count;
  GList list = sphere(n, 0.25, 0);
  ferry::PwPlan plan;
  Values input = white_noise(count * list.size(), 1);
  Values output = input;
  std::vector<double> grid = std::vector<double>(points(n), 2.0);
};

}  // namespace

TEST_CASE("only coefficients cross for each band, and a shared grid once for each call", "[sim]") {
  // The second batch goes in several steps.
  const auto [length, count] = GENERATE(std::pair{12, 3}, std::pair{24, 350});
  Problem p({length, length, length}, count);
  const auto lists = static_cast<int64_t>(16 * p.input.size());
  const int64_t grid = 8 * points(p.n);
  CHECK(cost_of([&] { p.apply(0); }).bytes_copied == (2 * lists) + grid);
  CHECK(rms_error(p.output, scaled(p.input, 2)) < 1e-14);
  CHECK(cost_of([&] { p.apply(1); }).bytes_copied == (3 * lists) + grid);
  CHECK(rms_error(p.output, scaled(p.input, 4)) < 1e-14);
  // A density goes there and back. Its weights may cross too.
  const int64_t copied = cost_of([&] { p.add_density(); }).bytes_copied;
  CHECK(copied >= lists + (2 * grid));
  CHECK(copied <= lists + (2 * grid) + (int64_t{8} * count));
}

TEST_CASE("a convolution's kernel and partner cross once", "[sim]") {
  const Problem p({12, 12, 12}, 1);
  const Values partner(points(p.n), 1.0);
  Values grids(5 * points(p.n), 1.0);
  const Counters cost = cost_of([&] {
    p.plan.convolve(
        {.count = 5, .input = grids, .output = grids, .kernel = p.input, .partner = partner});
  });
  CHECK(cost.bytes_copied == 16 * ((11 * points(p.n)) + std::ssize(p.list)));
}

TEST_CASE("a plan on the host leaves the device alone", "[sim]") {
  require_nothing_alive();
  const Counters cost = cost_of([] {
    Problem p({12, 12, 12}, 2, FERRY_ON_HOST);
    p.apply(0);
    CHECK(rms_error(p.output, scaled(p.input, 2)) < 1e-14);
    CHECK(machine().counters.blocks == 0);
  });
  CHECK(cost.launches + cost.bytes_copied == 0);
}

TEST_CASE("a thin slice crosses without its gaps", "[sim]") {
  require_nothing_alive();
  const size_t usual = std::exchange(machine().memory, size_t{1} << 20);
  constexpr int64_t stride = 1 << 14;
  const ferry::FftPlan plan(
      ferry_fft_desc{sizeof(ferry_fft_desc), 2, {64, 64}, {1, stride}, {}, FERRY_FFT_COMPLEX, 0});
  Values signal(64 * stride);
  Values spectrum(size_t{64} * 64);
  signal[0] = 1;
  CHECK(cost_of([&] { plan.forward(signal, spectrum); }).bytes_copied ==
        std::ssize(spectrum) * 2 * 16);
  machine().memory = usual;
  CHECK(spectrum == Values(spectrum.size(), 1.0));
}

TEST_CASE("however little memory there is, a sum is added once or not at all", "[sim]") {
  const ferry_memtype type = GENERATE(as<int32_t>{}, FERRY_MEMORY_HOST, FERRY_MEMORY_UNIFIED);
  Problem p({16, 16, 16}, 13);
  p.add_density();
  const Values expected(p.grid.begin(), p.grid.end());
  ferry::Buffer<double> density(p.grid.size(), type);
  ferry::Buffer<Complex> bands(p.input.size(), type);
  std::array<int, 2> outcomes{};
  for (size_t room = 100000; room < 4000000; room += room / 8) {
    CAPTURE(room);
    require_success(ferry_pool_trim());
    std::ranges::fill(density, 2.0);
    std::ranges::copy(p.input, bands.begin());
    const size_t usual = std::exchange(machine().memory, room);
    const auto succeeds = [&](const auto &call) {
      try {
        call();
        return true;
      } catch (const ferry::Error &error) {
        REQUIRE(error.status() == FERRY_OUT_OF_MEMORY);
        return false;
      }
    };
    const bool added = succeeds(
        [&] { p.plan.add_density({.count = p.count, .input = bands, .density = density}); });
    const std::vector<double> twos(p.grid.size(), 2.0);
    const bool applied = succeeds([&] {
      p.plan.apply(
          {.count = p.count, .input = bands, .output = bands, .potential = twos, .keep = 1},
          1.0 / points(p.n));
    });
    machine().memory = usual;
    ++outcomes[added && applied ? 1 : 0];
    CHECK(rms_error({density.begin(), density.end()},
                    added ? expected : Values(expected.size(), 2.0)) < 1e-14 * rms(expected));
    CHECK(rms_error({bands.begin(), bands.end()}, scaled(p.input, applied ? 3 : 1)) < 1e-14);
  }
  CHECK(std::ranges::min(outcomes) > 0);
}
