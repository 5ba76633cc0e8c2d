// The exchange energy of two electrons in one Gaussian orbital, beside its value on paper.
//
// The orbital's density is (alpha^2 / pi)^(3/2) exp(-alpha^2 r^2), and the energy is
// -alpha sqrt(2 / pi). The Coulomb kernel is cut off at half the cell's side, so that the orbital
// does not feel its periodic images. Lengths are in bohr.
#include <cmath>
#include <cstdio>
#include <ferry/ferry.hpp>
#include <numbers>
#include <numeric>
#include <vector>

namespace {

using std::numbers::pi;

constexpr int n = 48;  // grid points along each side
constexpr int points = n * n * n;
constexpr int cutoff = (n / 2) - 1;  // the radius of the pair densities' G sphere
constexpr double side = 14;
constexpr double alpha = 1;

double coulomb_kernel(double g) {
  constexpr double reach = side / 2;
  return g > 0 ? 4 * pi * (1 - std::cos(g * reach)) / (g * g) : 2 * pi * reach * reach;
}

double exchange_energy() {
  std::vector<double> orbital;
  std::vector<ferry::Miller> miller;
  std::vector<double> kernel;
  for (int at = 0; at < points; ++at) {
    // These count cells from the centre, and serve as a G vector's indices too.
    const ferry::Miller i{(at % n) - (n / 2), (at / n % n) - (n / 2), (at / n / n) - (n / 2)};
    const double length = std::hypot(i[0], i[1], i[2]);
    const double r = length * side / n;
    orbital.push_back(std::pow(alpha * alpha / pi, 0.75) * std::exp(-alpha * alpha * r * r / 2));
    if (length > cutoff || i < ferry::Miller{}) continue;
    miller.push_back(i);
    kernel.push_back(coulomb_kernel(2 * pi * length / side));
  }
  const ferry::PwPlan pairs({n, n, n}, miller, FERRY_PW_REAL_HALF);
  std::vector<double> result(points);
  pairs.exchange({.input = orbital, .output = result, .kernel = kernel, .with_itself = true},
                 -1.0 / points);
  const double cell_volume = side * side * side / points;
  return cell_volume * std::inner_product(orbital.begin(), orbital.end(), result.begin(), 0.0);
}

}  // namespace

int main() {
  try {
    std::printf("Exchange energy: %.10f Ha\n", exchange_energy());
    std::printf("Known value:     %.10f Ha\n", -alpha * std::sqrt(2 / pi));
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "exchange: %s\n", error.what());
    return 1;
  }
}
