// Roots of unity, correct to rounding, at compile time and at run time.
#pragma once

#include <cstdint>
#include <numbers>

namespace ferry::toolkit {

struct Root {
  double re;
  double im;
};

// exp(-2 pi i k / n). The angle is reduced in integers to within an eighth of a turn, so the
// symmetries are exact and the series is short.
constexpr Root root_of_unity(int64_t k, int64_t n) {
  k %= n;
  const int64_t quarters = ((8 * k) + n) / (2 * n);
  const long double angle = std::numbers::pi_v<long double> / 2 *
                            static_cast<long double>((4 * k) - (quarters * n)) /
                            static_cast<long double>(n);
  const long double square = angle * angle;
  long double cosine = 1;
  long double sine = 1;
  for (int order = 18; order > 0; order -= 2) {
    cosine = 1 - (cosine * square / (order * (order - 1)));
    sine = 1 - (sine * square / (order * (order + 1)));
  }
  const auto c = static_cast<double>(cosine);
  const auto s = static_cast<double>(sine * angle);
  switch (quarters % 4) {
    case 0:
      return {.re = c, .im = -s};
    case 1:
      return {.re = -s, .im = -c};
    case 2:
      return {.re = -c, .im = s};
    default:
      return {.re = s, .im = c};
  }
}

}  // namespace ferry::toolkit
