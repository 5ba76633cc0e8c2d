// Applies the potential V = 2 cos(x + 2z) to the wave function exp(iy), in a cube of side 2 pi.
#include <cmath>
#include <cstdio>
#include <ferry/ferry.hpp>
#include <numbers>
#include <vector>

int main() try {
  constexpr int n = 16, points = n * n * n;

  // The G list is a sphere of radius 3, and psi has one coefficient for each G.
  std::vector<ferry::Miller> miller;
  std::vector<ferry::Complex> psi;
  for (int l = -3; l <= 3; ++l)
    for (int k = -3; k <= 3; ++k)
      for (int h = -3; h <= 3; ++h) {
        if (h * h + k * k + l * l > 9) continue;
        miller.push_back({h, k, l});
        psi.emplace_back(h == 0 && k == 1 && l == 0 ? 1 : 0);
      }

  // The potential is on the grid, where x varies fastest.
  std::vector<double> v;
  for (int z = 0; z < n; ++z)
    for (int y = 0; y < n; ++y)
      for (int x = 0; x < n; ++x) v.push_back(2 * std::cos(2 * std::numbers::pi * (x + 2 * z) / n));

  const ferry::PwPlan plan({n, n, n}, miller, FERRY_PW_COMPLEX);
  std::vector<ferry::Complex> v_psi(miller.size());
  plan.apply({.input = psi, .output = v_psi, .potential = v}, 1.0 / points);

  std::printf("%zu plane waves on %s\n", miller.size(), ferry::backend_name().c_str());
  for (size_t g = 0; g < miller.size(); ++g) {
    const auto [h, k, l] = miller[g];
    if (std::abs(v_psi[g]) > 1e-12) std::printf("G = %d %d %d: %.6f\n", h, k, l, v_psi[g].real());
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
