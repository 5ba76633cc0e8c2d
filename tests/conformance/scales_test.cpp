// Scales, weights and `keep` stay doubles in single precision, however far they are from 1.
#include <ferry/ferry.hpp>

#include "support/catch.hpp"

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
