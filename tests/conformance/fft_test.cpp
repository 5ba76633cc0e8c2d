#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"
#include "support/sample.hpp"

using namespace ferry::test;

namespace {

struct Strides {
  Dims axes{};  // all 0 for packed
  int64_t distance = 0;
};

struct Case {
  int64_t rank;
  Dims n;
  bool real;
  int64_t count = 1;
  Strides signal{};
  Strides spectrum{};
  bool in_place = false;
  Variant variant{};
  bool has_idle_axis = false;

  // An idle axis is a batch of transforms of one rank less.
  [[nodiscard]] Case transformed() const {
    Case each = *this;
    if (has_idle_axis) each.count *= std::exchange(each.n[rank - 1], 1);
    return each;
  }

  [[nodiscard]] Dims spectrum_dims() const { return {real ? (n[0] / 2) + 1 : n[0], n[1], n[2]}; }

  [[nodiscard]] GList spectrum_cells() const {
    const Dims m = spectrum_dims();
    GList cells;
    for (int64_t at = 0; at < points(m); ++at) {
      cells.push_back({static_cast<int32_t>(at % m[0]), static_cast<int32_t>(at / m[0] % m[1]),
                       static_cast<int32_t>(at / m[0] / m[1])});
    }
    return cells;
  }
};

Strides filled(const Strides &given, const Dims &n) {
  if (given.axes != Dims{}) return given;
  return {.axes = {1, n[0], n[0] * n[1]}, .distance = points(n)};
}

// Half a spectrum stands for the whole: cells outside the self-mirrored planes count twice.
Expected expected_signal(Values spectrum, const Case &c) {
  const GList cells = c.spectrum_cells();
  for (size_t i = 0; c.real && i < cells.size(); ++i) {
    if (2 * int64_t{cells[i][0]} % c.n[0] != 0) spectrum[i] *= 2;
  }
  return expected_grid(spectrum, c.n, cells, c.real ? FERRY_PW_REAL : FERRY_PW_COMPLEX, 1);
}

void check_direction(const Case &c, const ferry::FftPlan &plan, bool forward, uint64_t seed) {
  CAPTURE(forward);
  const Strides signal = filled(c.signal, c.n);
  const Strides spectrum = filled(c.spectrum, c.spectrum_dims());
  Positions from = strided(c.n, signal.axes, c.count, signal.distance);
  Positions to = strided(c.spectrum_dims(), spectrum.axes, c.count, spectrum.distance);
  const int64_t room = c.in_place ? 2 * (*std::ranges::max_element(to) + 1) : 0;
  if (!forward) std::swap(from, to);

  Values input;
  Expected expected;
  const Case each = c.transformed();
  for (int64_t field = 0; field < each.count; ++field) {
    const Values x = white_noise(from.size() / each.count, (seed * 100) + field, c.real && forward);
    input.insert(input.end(), x.begin(), x.end());
    expected.append(forward ? expected_coefficients(x, each.n, each.spectrum_cells(), 1)
                            : expected_signal(x, each));
  }
  Array source(from, c.variant.type(c.real && forward), some_memtype(seed), room);
  source.write(input);
  Array separate(to, c.variant.type(c.real && !forward), some_memtype(seed / 4));
  Array &sink = c.in_place ? source : separate;
  if (c.count == 1) {
    require_success((forward ? ferry_fft_forward : ferry_fft_backward)(plan.get(), source.data(),
                                                                       sink.data(), nullptr));
  } else {
    require_success((forward ? ferry_fft_forward_many : ferry_fft_backward_many)(
        plan.get(), c.count, source.data(), (forward ? signal : spectrum).distance, sink.data(),
        (forward ? spectrum : signal).distance, nullptr));
  }
  if (!c.in_place) source.require_unchanged();
  if (c.in_place && c.real) sink.reinterpret(to, !forward);
  REQUIRE(expected.relative_error(sink.read()) <= c.variant.allowed_error());
}

void check_fft(const Case &c, uint64_t seed) {
  if (!Sample::wants(c.n)) return;
  CAPTURE(c.rank, c.n, c.real, c.count, c.signal.axes, c.signal.distance, c.spectrum.axes,
          c.spectrum.distance, c.in_place, c.variant.flags, seed);
  ferry_fft_desc desc{};
  desc.struct_size = sizeof desc;
  desc.rank = c.rank;
  desc.flags = c.variant.flags | (c.has_idle_axis ? FERRY_FFT_IDLE_LAST : 0);
  desc.kind = c.real ? FERRY_FFT_REAL : FERRY_FFT_COMPLEX;
  std::ranges::copy_n(c.n.begin(), c.rank, desc.n);
  std::ranges::copy_n(c.signal.axes.begin(), c.rank, desc.signal_stride);
  std::ranges::copy_n(c.spectrum.axes.begin(), c.rank, desc.spectrum_stride);
  const ferry::FftPlan plan(desc);
  check_direction(c, plan, true, seed);
  check_direction(c, plan, false, seed);
}

Case random_case(std::mt19937_64 &random) {
  Case c{.rank = 1 + static_cast<int64_t>(random() % 3), .n = {1, 1, 1}, .real = random() % 2 == 0};
  const uint64_t longest = c.rank == 1 ? 70 : 42 / c.rank;
  for (int64_t axis = 0; axis < c.rank; ++axis)
    c.n[axis] += static_cast<int64_t>(random() % longest);
  c.count = 1 + static_cast<int64_t>(random() % (c.rank == 1 ? 20 : 4));
  return c;
}

// The axes and the batch nest in any order, with or without gaps.
Strides random_strides(const Dims &n, int64_t count, std::mt19937_64 &random) {
  std::array<size_t, 4> order{0, 1, 2, 3};
  std::ranges::shuffle(order, random);
  Strides strides;
  int64_t span = 1;
  for (const size_t axis : order) {
    if (random() % 3 == 0) span += static_cast<int64_t>(random() % 3);
    (axis == 3 ? strides.distance : strides.axes[axis]) = span;
    span *= axis == 3 ? count : n[axis];
  }
  return strides;
}

}  // namespace

TEST_CASE("1D FFTs of every length from 1 to 256", "[fft]") {
  Sample sample;
  for (int64_t n = 1; n <= 256; ++n) {
    for (const bool real : {false, true}) {
      sample.add(
          [=] { check_fft({.rank = 1, .n = {n, 1, 1}, .real = real, .count = 1 + (n % 9)}, n); });
    }
  }
  sample.run();
}

// The prime's pass follows one pass or several, with twiddles or without.
TEST_CASE("batches of FFTs with one large prime factor", "[fft]") {
  Sample sample;
  for (const int64_t n : {257, 263, 281, 283, 18 * 17, 32 * 19, 12 * 37, 20 * 41, 27 * 37}) {
    for (const uint64_t variant : {0, 1}) {
      sample.add([=] {
        check_fft({.rank = 1,
                   .n = {n, 1, 1},
                   .real = false,
                   .count = 3,
                   .variant = Variant::nth(variant)},
                  n);
      });
    }
  }
  sample.run();
}

TEST_CASE("long 1D FFTs, primes included", "[fft]") {
  Sample sample;
  for (const int64_t n : {289, 1009, 1331, 2197, 4096, 5040, 10007, 2 * 10007, 65537, 131072}) {
    for (const bool real : {false, true})
      sample.add([=] { check_fft({.rank = 1, .n = {n, 1, 1}, .real = real}, n); });
  }
  sample.run();
}

TEST_CASE("FFTs in single precision, of short and long lengths", "[fft][options]") {
  Sample sample;
  for (int64_t n = 1; n <= 100000; n += n < 130 ? 1 : n + 1) {
    for (const bool real : {false, true}) {
      sample.add([=] {
        check_fft({.rank = 1,
                   .n = {n, 1, 1},
                   .real = real,
                   .count = n < 130 ? 1 + (n % 19) : 1,
                   .variant = {FERRY_SINGLE}},
                  n);
      });
    }
  }
  sample.run();
}

// A device gets such a slice without its gaps.
TEST_CASE("FFTs of thin slices of large arrays", "[fft]") {
  const Strides slice{.axes = {1, 900, 0}, .distance = 9000};
  for (uint64_t seed = 0; seed < 16; ++seed) {
    check_fft({.rank = 2,
               .n = {6, 5, 1},
               .real = seed % 3 == 0,
               .count = 2,
               .signal = slice,
               .spectrum = seed % 5 < 3 ? slice : Strides{}},
              seed);
  }
}

TEST_CASE("a real FFT of an odd length that no device's local memory holds", "[fft]") {
  check_fft({.rank = 1, .n = {59049, 1, 1}, .real = true}, 1);
}

TEST_CASE("large 2D and 3D FFTs", "[fft]") {
  Sample sample;
  for (const bool real : {false, true}) {
    sample.add([=] { check_fft({.rank = 2, .n = {256, 243, 1}, .real = real, .count = 3}, 1); });
    sample.add([=] { check_fft({.rank = 2, .n = {131, 200, 1}, .real = real}, 2); });
    sample.add([=] { check_fft({.rank = 3, .n = {45, 54, 60}, .real = real}, 3); });
    sample.add([=] { check_fft({.rank = 3, .n = {64, 32, 49}, .real = real, .count = 2}, 4); });
    sample.add([=] { check_fft({.rank = 3, .n = {37, 41, 43}, .real = real}, 5); });
    sample.add([=] { check_fft({.rank = 3, .n = {6, 5, 4}, .real = real, .count = 301}, 6); });
  }
  sample.run();
}

// The host has kernels for each short length, along each axis, and two ways with a large prime.
TEST_CASE("FFTs of small boxes with contiguous rows", "[fft]") {
  Sample sample;
  std::mt19937_64 random(4);
  for (int64_t length = 4; length <= 64; ++length) {
    for (uint64_t choice = 0; choice < 8; ++choice) {
      const uint64_t seed = random() % 1000;
      const auto draw = [&](int64_t least) { return least + static_cast<int64_t>(random() % 6); };
      Case c{.rank = 3, .n = {draw(8), draw(4), draw(4)}, .real = choice % 2 == 0};
      c.n[choice < 4 ? 0 : 1 + ((choice + length) % 2)] = length;
      c.variant = Variant::nth(choice / 2 % 2);
      c.count = seed % 5 == 0 ? 2 : 1;
      c.in_place = seed % 3 == 0;
      // With gaps between the planes, and between real rows.
      const int64_t row = c.spectrum_dims()[0];
      const int64_t plane = (row * c.n[1]) + static_cast<int64_t>(seed / 3 % 3);
      const int64_t width = c.real ? 2 : 1;
      if (c.in_place || seed % 4 == 0) c.spectrum = {{1, row, plane}, plane * c.n[2]};
      if (c.in_place || seed % 7 < 2) {
        c.signal = {{1, width * row, width * plane}, width * plane * c.n[2]};
      }
      sample.add([=] { check_fft(c, seed); });
    }
  }
  sample.add([] { check_fft({.rank = 3, .n = {32, 16, 24}, .real = false}, 1); });
  sample.run();
}

TEST_CASE("FFTs with random strides and distances", "[fft]") {
  Sample sample;
  std::mt19937_64 random(1);
  for (uint64_t seed = 0; seed < 450; ++seed) {
    Case c = random_case(random);
    if (seed >= 300) c.variant = Variant::nth(1 + (seed % 3));
    if (seed % 5 != 0) c.signal = random_strides(c.n, c.count, random);
    if (seed % 7 != 0) c.spectrum = random_strides(c.spectrum_dims(), c.count, random);
    sample.add([=] { check_fft(c, seed); });
  }
  sample.run();
}

TEST_CASE("FFTs whose last axis is idle", "[fft]") {
  Sample sample;
  std::mt19937_64 random(3);
  for (uint64_t seed = 0; seed < 120; ++seed) {
    Case c = random_case(random);
    if (c.rank == 1) continue;
    c.has_idle_axis = true;
    c.variant = Variant::nth(seed % 4);
    if (seed % 5 != 0) c.signal = random_strides(c.n, c.count, random);
    if (seed % 7 != 0) c.spectrum = random_strides(c.spectrum_dims(), c.count, random);
    sample.add([=] { check_fft(c, seed); });
  }
  sample.run();
}

TEST_CASE("FFTs in place", "[fft]") {
  Sample sample;
  std::mt19937_64 random(2);
  for (uint64_t seed = 0; seed < 210; ++seed) {
    Case c = random_case(random);
    if (seed >= 150) c.variant = Variant::nth(1 + (seed / 3 % 3));
    if (seed < 2) c = {.rank = 3, .n = {40, 36, 30}, .real = seed == 0, .count = 3};
    c.in_place = true;
    if (c.real) {
      const int64_t row = c.spectrum_dims()[0] + static_cast<int64_t>(seed % 3);
      c.spectrum = {.axes = {1, row, row * c.n[1]}, .distance = row * c.n[1] * c.n[2]};
      c.signal = {.axes = {1, 2 * row, 2 * row * c.n[1]}, .distance = 2 * c.spectrum.distance};
    } else {
      c.signal = c.spectrum = random_strides(c.n, c.count, random);
    }
    sample.add([=] { check_fft(c, seed); });
  }
  sample.run();
}

// One or two axes are long enough to fill the lanes by themselves.
TEST_CASE("FFTs of thin grids, packed, strided and in place", "[fft]") {
  Sample sample;
  std::mt19937_64 random(3);
  for (uint64_t seed = 0; seed < 96; ++seed) {
    Case c{.rank = 3, .n = {}, .real = seed % 2 == 0, .count = seed % 5 == 0 ? 3 : 1};
    for (int64_t &n : c.n) n = 1 + static_cast<int64_t>(random() % (seed % 4 == 0 ? 8 : 3));
    c.n[seed % 3] = 260 + static_cast<int64_t>(random() % (seed % 4 == 0 ? 400 : 2400));
    c.variant = Variant::nth(seed / 6 % 2);
    c.in_place = !c.real && seed % 8 == 7;
    if (seed % 7 < 3) c.signal = random_strides(c.n, c.count, random);
    if (seed % 7 % 2 == 0) c.spectrum = random_strides(c.spectrum_dims(), c.count, random);
    if (c.in_place) c.spectrum = c.signal;
    sample.add([=] { check_fft(c, seed); });
  }
  for (const int64_t n : {1031, 4096, 6561}) {
    const Dims half{(n / 2) + 1, 2, 1};
    sample.add([=] {
      check_fft({.rank = 2,
                 .n = {n, 2, 1},
                 .real = true,
                 .signal = {.axes = {1, 2 * half[0], 0}, .distance = 2 * points(half)},
                 .spectrum = {.axes = {1, half[0], 0}, .distance = points(half)},
                 .in_place = true},
                n);
    });
  }
  sample.run();
}

TEST_CASE("a NaN stays within its own transform of a batch", "[fft]") {
  // cuFFT's manual lets it mix the members of a batch.
  const char *const imitated = std::getenv("FERRY_SIM_FFT");
  const bool may_mix =
      ferry::device_api() == "cuda" || (imitated != nullptr && imitated == std::string("cufft"));
  for (const int64_t n : {15, 16, 34}) {
    const int64_t m = (n / 2) + 1;
    std::vector<double> signals(9 * n, 1.0);
    signals[(4 * n) + 1] = std::nan("");
    Values spectra(9 * m);
    ferry::FftPlan({n}, FERRY_FFT_REAL).forward_many(9, signals, n, spectra, m);
    for (int64_t field = 0; field < 9; ++field) {
      if (field == 4 || !may_mix) CHECK(std::isnan(spectra[field * m].real()) == (field == 4));
    }
  }
}

TEST_CASE("empty FFTs succeed and touch nothing", "[fft]") {
  for (const int32_t kind : {FERRY_FFT_COMPLEX, FERRY_FFT_REAL}) {
    for (const Dims &n : {Dims{0, 4, 4}, Dims{4, 0, 4}, Dims{4, 4, 0}}) {
      const ferry::FftPlan plan({n[0], n[1], n[2]}, kind);
      require_success(ferry_fft_forward(plan.get(), nullptr, nullptr, nullptr));
      require_success(ferry_fft_backward(plan.get(), nullptr, nullptr, nullptr));
    }
    const ferry::FftPlan plan({8}, kind);
    require_success(ferry_fft_forward_many(plan.get(), 0, nullptr, 0, nullptr, 0, nullptr));
    require_success(ferry_fft_backward_many(plan.get(), 0, nullptr, 0, nullptr, 0, nullptr));
  }
}
