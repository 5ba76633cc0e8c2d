// ferry_plane_apply and ferry_plane_add_density. A plane's sticks are the G list of a grid of one
// plane.
#include "support/array.hpp"
#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

using namespace ferry::test;

TEST_CASE("the operators on planes give their definitions", "[halves]") {
  constexpr std::array<Dims, 5> shapes{
      {{3, 5, 1}, {16, 7, 1}, {19, 18, 1}, {35, 24, 1}, {4, 1, 1}}};
  for (uint64_t seed = 0; seed < 30; ++seed) {
    const Dims n = shapes[seed % shapes.size()];
    const auto kind = static_cast<int32_t>(seed % 3);
    const Variant variant = Variant::nth(seed);
    const auto planes = static_cast<int64_t>(1 + (seed % 4));
    CAPTURE(seed, n, kind, variant.flags, variant.extra);
    GList list = random_cells(n, seed % 2 == 0 ? 0.6 : 1, seed);
    if (kind == FERRY_PW_REAL_HALF) list = first_of_each_pair(list, n);
    std::vector<ferry::Stick> sticks;
    for (const Miller &g : list) sticks.push_back({g[0], g[1]});

    const Values input = white_noise(planes * list.size(), seed);
    const Values factor = white_noise(planes * points(n), seed + 100, true);
    Values applied;
    Values summed = factor;
    for (int64_t z = 0; z < planes; ++z) {
      const auto first = input.begin() + (z * std::ssize(list));
      Values plane = expected_grid({first, first + std::ssize(list)}, n, list, kind, 1).values;
      for (int64_t at = 0; at < points(n); ++at) {
        summed[(z * points(n)) + at] += 0.25 * std::norm(plane[at]);
        plane[at] *= factor[(z * points(n)) + at];
      }
      std::ranges::copy(expected_coefficients(plane, n, list, 1).values,
                        std::back_inserter(applied));
    }

    const ferry::PlanePlan plan({n[0], n[1]}, sticks, kind, variant.flags, variant.padded_n(n));
    Array values(consecutive(std::ssize(input)), variant.type(false), some_memtype(seed), input);
    Array grid(variant.grids(n, planes, variant.grid_size(n)), variant.type(true),
               some_memtype(seed / 4), factor);
    require_success(
        ferry_plane_add_density(plan.get(), planes, values.data(), grid.data(), 0.25, nullptr));
    values.require_unchanged();
    CHECK(rms_error(grid.read(), summed) <= 2 * variant.allowed_error() * rms(summed));
    grid.write(factor);
    require_success(ferry_plane_apply(plan.get(), planes, grid.data(), values.data(), nullptr));
    grid.require_unchanged();
    CHECK(rms_error(values.read(), applied) <= 2 * variant.allowed_error() * rms(applied));
  }
}
