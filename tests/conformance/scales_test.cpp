// Scales, weights and `keep` stay doubles in single precision, however far they are from 1.
#include <ferry/ferry.hpp>

#include "support/catch.hpp"

using ferry::test::require_success;

TEST_CASE("factors that no float holds", "[options][operators]") {
  using Values = std::vector<std::complex<float>>;
  using Reals = std::vector<float>;
  const std::vector<ferry::Miller> origin{{0, 0, 0}};
  const ferry::PwPlan plan({4, 4, 4}, origin, FERRY_PW_COMPLEX, FERRY_SINGLE);
  const Reals ones(64, 1);
  for (const auto &[size, factor] : {std::pair{1e30F, 1e-48}, {1e30F, 1e-44}, {1e-30F, 1e48}}) {
    CAPTURE(size, factor);
    const double expected = size * factor;
    const auto check = [&](const char *call, double got, double times = 1) {
      CAPTURE(call, got);
      CHECK(std::abs((got / expected / times) - 1) < 2e-6);
    };
    const Values list{size};
    const Values grid(64, size);
    Values out(1);
    Values grid_out(64);
    plan.backward(list, grid_out, factor);
    check("backward", grid_out[5].real());
    plan.forward(grid, out, factor);
    check("forward", out[0].real(), 64);
    plan.apply({.input = list, .output = out, .potential = ones}, factor);
    check("apply", out[0].real(), 64);
    out = list;
    plan.apply({.input = Values{0}, .output = out, .potential = ones, .keep = factor});
    check("keep", out[0].real());
    plan.convolve({.input = grid, .output = grid_out, .kernel = Reals{1}}, factor);
    check("convolve", grid_out[5].real(), 64);
    Reals density(64);
    plan.add_density(
        {.input = Values{std::sqrt(size)}, .weights = std::vector{factor}, .density = density});
    check("weights", density[5]);
    ferry::Map(64, std::vector<int64_t>{3}, {}, FERRY_SINGLE).gather(grid, out, factor);
    check("gather", out[0].real());
    ferry::PartialPlan(16, {4}, FERRY_FFT_COMPLEX, nullptr, FERRY_SINGLE)
        .forward(grid, grid_out, factor);
    check("partial", grid_out[0].real(), 4);
    ferry::StickPlan({1, 1, 64}, std::vector<ferry::Stick>{{0, 0}}, origin, FERRY_PW_COMPLEX,
                     FERRY_SINGLE)
        .backward(list, grid_out, factor);
    check("sticks", grid_out[5].real());
  }
}

TEST_CASE("squares that no float holds", "[options][operators]") {
  using Values = std::vector<std::complex<float>>;
  const ferry::PwPlan plan({4, 4, 4}, std::vector<ferry::Miller>{{1, 0, 0}}, FERRY_PW_COMPLEX,
                           FERRY_SINGLE);
  const Values bands(4, 1e20F);
  for (const auto &weights : {std::vector{1., 0., 0., 2.}, {0., 1e6, 0., 1.}, {0., 0., 0., 0.}}) {
    const double sum = weights[0] + weights[1] + weights[3];
    std::vector<float> density(64);
    plan.add_density({.count = 4, .input = bands, .weights = weights, .density = density}, 1e-40);
    CHECK(std::abs(density[5] - sum) <= 2e-6 * sum);
  }
  const ferry::PlanePlan planes({4, 4}, std::vector<ferry::Stick>{{1, 0}}, FERRY_PW_COMPLEX,
                                FERRY_SINGLE);
  for (const double weight : {0., 1e-30}) {
    std::vector<float> density(16);
    require_success(
        ferry_plane_add_density(planes.get(), 1, bands.data(), density.data(), weight, nullptr));
    CHECK(std::abs(density[5] - (1e40 * weight)) <= 2e34 * weight);
  }
}

TEST_CASE("a band of weight 0 adds nothing", "[operators]") {
  const ferry::PwPlan plan({4, 4, 4}, std::vector<ferry::Miller>{{1, 0, 0}}, FERRY_PW_COMPLEX);
  const std::vector<std::complex<double>> bands{NAN, 2, INFINITY, 3};
  std::vector<double> density(64);
  plan.add_density(
      {.count = 4, .input = bands, .weights = std::vector{0., 1., 0., 2.}, .density = density});
  CHECK(std::abs(density[5] - 22) < 1e-13);
}
