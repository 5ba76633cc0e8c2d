#include "bench/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace ferry::bench {

std::vector<Workload> workloads() {
  const auto grids = [](std::initializer_list<Dims> extra) {
    std::vector<Dims> all{{45, 54, 60}};
    for (const int64_t n : {36, 60, 75, 100, 125, 160, 200}) all.push_back({n, n, n});
    all.insert(all.end(), extra);
    std::ranges::sort(all, {}, test::points);
    return all;
  };
  const auto density = [](const Dims &n) { return test::positive_half(test::sphere(n, 0.5, -1)); };
  const auto wave = [](const Dims &n) { return test::sphere(n, 0.25, 0); };
  const auto half_wave = [=](const Dims &n) { return test::positive_half(wave(n)); };
  const std::vector<Dims> wave_grids = grids({{125, 64, 200}});
  std::vector<Dims> small{{20, 20, 72}};
  for (const int64_t n : {18, 20, 24, 25, 32, 36, 48, 64}) small.push_back({n, n, n});
  std::ranges::sort(small, {}, test::points);
  return {{"box", FERRY_PW_REAL, 1, test::whole_box, grids({})},
          {"density", FERRY_PW_REAL_HALF, 1, density, grids({{180, 90, 288}})},
          {"wave-real-1", FERRY_PW_REAL_HALF, 1, half_wave, wave_grids},
          {"wave-real-16", FERRY_PW_REAL_HALF, 16, half_wave, wave_grids},
          {"wave-complex-1", FERRY_PW_COMPLEX, 1, wave, wave_grids},
          {"wave-complex-16", FERRY_PW_COMPLEX, 16, wave, wave_grids},
          {"wave-small", FERRY_PW_COMPLEX, 16, wave, small}};
}

std::vector<Dims> other_grids() {
  return {{30, 30, 30}, {40, 42, 63}, {50, 50, 50},    {54, 56, 80},    {32, 64, 128},
          {80, 80, 80}, {90, 90, 90}, {108, 108, 108}, {128, 128, 128}, {144, 105, 256}};
}

std::string to_string(const Dims &n) {
  return fmt::format("{}x{}x{}", n[0], n[1], n[2]);
}

template <class Real>
ProblemIn<Real>::ProblemIn(const Workload &workload, const Dims &dims)
    : n(dims),
      kind(workload.kind),
      batch(workload.batch),
      list(workload.list(dims)),
      grids(batch * grid_doubles()),
      lists(batch * count()),
      noise_(test::white_noise(points(), 1, real())),
      forward_(test::expected_coefficients(noise_, n, list, scale())),
      backward_(test::expected_grid(forward_.values, n, list, kind, 1)) {}

// Fields differ by a power of two, so one answer serves them all.
template <class Real>
void ProblemIn<Real>::verify(const std::string &name, const std::function<void()> &round_trip) {
  const int64_t width = real() ? 1 : 2;
  for (int64_t field = 0; field < batch; ++field) {
    for (int64_t at = 0; at < points(); ++at) {
      const Value value(noise_[at] * static_cast<double>(1 << field));
      std::memcpy(grid(field) + (at * width), &value, width * sizeof(Real));
    }
  }
  std::ranges::fill(lists, 0);
  round_trip();
  for (const int64_t field : {int64_t{0}, batch - 1}) {
    const double factor = 1.0 / (1 << field);
    test::Values on_grid(points());
    for (int64_t at = 0; at < points(); ++at) {
      on_grid[at] = {grid(field)[at * width], real() ? 0 : grid(field)[(at * width) + 1]};
    }
    const test::Values on_list(coefficients(field), coefficients(field) + count());
    const double error = std::max(forward_.relative_error(test::scaled(on_list, factor)),
                                  backward_.relative_error(test::scaled(on_grid, factor)));
    if (error > (sizeof(Real) == 8 ? 1e-14 : test::single_tolerance)) {
      throw std::runtime_error(fmt::format("{} is off by {:.1e} on {}", name, error, to_string(n)));
    }
    if (batch == 1) break;
  }
}

template struct ProblemIn<float>;
template struct ProblemIn<double>;

}  // namespace ferry::bench
