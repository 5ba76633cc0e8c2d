// The bands example, against the eigenvalues of the Hamiltonian's whole matrix.
#include <cmath>
#include <complex>
#include <numbers>
#include <sstream>

#include "support/catch.hpp"
#include "support/skip.hpp"

using namespace ferry::test;

namespace {

using Vector = std::array<double, 3>;
using Matrix = std::vector<std::vector<double>>;
using std::numbers::pi;

constexpr int example_cutoff = 52;

double square(const Vector &a, const Vector &b, double sign) {
  return std::pow(a[0] + (sign * b[0]), 2) + std::pow(a[1] + (sign * b[1]), 2) +
         std::pow(a[2] + (sign * b[2]), 2);
}

// In eV. A reciprocal vector's Cartesian components are all even or all odd.
Matrix hamiltonian(const Vector &k, int cutoff) {
  std::vector<Vector> basis;
  for (int x = -10; x <= 10; ++x) {
    for (int y = -10; y <= 10; ++y) {
      for (int z = -10; z <= 10; ++z) {
        if ((x - y) % 2 == 0 && (x - z) % 2 == 0 && (x * x) + (y * y) + (z * z) <= cutoff)
          basis.push_back({1.0 * x, 1.0 * y, 1.0 * z});
      }
    }
  }
  const double kinetic_unit = 3.80998212 * std::pow(2 * pi / 5.43, 2);  // hbar^2 / 2m, in eV A^2
  std::map<double, double> form{{3, -0.21}, {8, 0.04}, {11, 0.08}};
  Matrix h;
  for (const Vector &g : basis) {
    h.emplace_back();
    for (const Vector &q : basis) {
      const double phase = pi / 4 * (g[0] + g[1] + g[2] - q[0] - q[1] - q[2]);
      h.back().push_back(g == q ? kinetic_unit * square(k, g, 1)
                                : 13.605693123 * form[square(g, q, -1)] * std::cos(phase));
    }
  }
  return h;
}

// Givens' rotations leave the symmetric matrix tridiagonal, with the same eigenvalues. The result
// is the vector of ones in the new basis, whose product with a state is that state's value at the
// origin.
std::vector<double> tridiagonalise(Matrix &h) {
  const size_t n = h.size();
  std::vector<double> origin(n, 1);
  for (size_t p = 1; p < n; ++p) {
    for (size_t q = p + 1; q < n; ++q) {
      const double r = std::hypot(h[p - 1][p], h[p - 1][q]);
      if (r == 0) continue;
      const double c = h[p - 1][p] / r;
      const double s = h[p - 1][q] / r;
      const auto rotate = [&](double &x, double &y) {
        y = (c * y) - (s * std::exchange(x, (c * x) + (s * y)));
      };
      for (size_t i = p - 1; i < n; ++i) rotate(h[p][i], h[q][i]);
      for (size_t i = p - 1; i < n; ++i) rotate(h[i][p], h[i][q]);
      rotate(origin[p], origin[q]);
    }
  }
  return origin;
}

// The lowest eight, by bisection: the negative pivots of H - e count the eigenvalues below e.
std::vector<double> dense_energies(const Vector &k, int cutoff) {
  Matrix h = hamiltonian(k, cutoff);
  tridiagonalise(h);
  std::vector<double> energies;
  for (int band = 0; band < 8; ++band) {
    double low = -50;
    double high = 50;
    while (high - low > 1e-9) {
      const double middle = (low + high) / 2;
      double pivot = 1;
      int below = 0;
      for (size_t i = 0; i < h.size(); ++i) {
        pivot = h[i][i] - middle - (i > 0 ? h[i][i - 1] * h[i][i - 1] / pivot : 0);
        below += pivot < 0 ? 1 : 0;
      }
      (below > band ? high : low) = middle;
    }
    energies.push_back(low);
  }
  return energies;
}

// The sum of |psi(0)|^2 over the states within `radius` of the energy `centre`: the integral of
// origin^T (z - H)^-1 origin around that circle.
double weight_at_origin(const Vector &k, double centre, double radius) {
  constexpr int steps = 256;
  Matrix h = hamiltonian(k, example_cutoff);
  const std::vector<double> origin = tridiagonalise(h);
  std::complex<double> sum;
  for (int step = 0; step < steps; ++step) {
    const std::complex<double> arm = std::polar(radius, 2 * pi * (step + 0.5) / steps);
    std::complex<double> pivot = 1;
    std::complex<double> solved;
    for (size_t i = 0; i < h.size(); ++i) {
      const double beside = i > 0 ? h[i][i - 1] : 0;
      solved = origin[i] + (beside * solved / pivot);
      pivot = centre + arm - h[i][i] - (beside * beside / pivot);
      sum += arm * solved * solved / pivot;
    }
  }
  return sum.real() / steps;
}

// On the example's 3 x 3 x 3 points, of which the bond's symmetry leaves these. The valence bands
// are 13 eV wide, and the gap lies just above their top.
double bond_density(double top) {
  const std::map<Vector, int> stars{{{0, 0, 0}, 1}, {{1, 1, 1}, 2},  {{1, 1, -1}, 6},
                                    {{2, 0, 0}, 6}, {{2, -2, 0}, 6}, {{3, -1, -1}, 6}};
  double density = 0;
  for (const auto &[k, count] : stars)
    density += 2.0 * count / 27 * weight_at_origin({k[0] / 3, k[1] / 3, k[2] / 3}, top - 7, 7.6);
  return density;
}

struct Answers {
  std::map<std::string, std::vector<double>> energies;
  double converged_gap;
  double bond_density;
};

const Answers &answers() {
  static const Answers found = [] {
    Answers a{};
    const std::map<std::string, Vector> ks{
        {"L", {0.5, 0.5, 0.5}}, {"Γ", {0, 0, 0}}, {"X", {1, 0, 0}}, {"U, K", {1, 0.25, 0.25}}};
    for (const auto &[name, k] : ks) a.energies[name] = dense_energies(k, example_cutoff);
    const double top = a.energies["Γ"][3];
    for (auto &[name, energies] : a.energies) {
      for (double &energy : energies) energy -= top;
    }
    a.converged_gap = dense_energies({0.854, 0, 0}, 68)[4] - dense_energies({0, 0, 0}, 68)[3];
    a.bond_density = bond_density(top);
    return a;
  }();
  return found;
}

void check_bands(const std::string &backend, const Environment &more = {}) {
  const TemporaryFolder folder;
  const Outcome outcome =
      require_clean(run({built("examples/bands")}, on_backend(backend, more), folder.path()));
  INFO(outcome.output);
  require_words(outcome.output, {"Backend: " + backend, "k = (0.85"});
  for (const auto &[name, energies] : answers().energies) {
    const std::string label = name + ":";
    require_words(outcome.output, {label});
    std::istringstream line(outcome.output.substr(outcome.output.find(label) + label.size()));
    for (const double expected : energies) {
      double energy = NAN;
      line >> energy;
      CHECK(std::abs(energy - expected) < 2e-5);
    }
  }
  const double gap = number_after(outcome, "\nGap: ");
  CHECK(std::abs(gap - answers().converged_gap) < 5e-4);
  CHECK(std::abs(gap - 0.82) < 0.01);
  CHECK(std::abs(number_after(outcome, "Valence electrons: ") - 8) < 1e-6);
  CHECK(std::abs(number_after(outcome, "middle of a bond: ") - answers().bond_density) < 2e-3);
  require_words(read_file(folder.path() / "bands.svg"), {"<polyline", "Gap: 0.82 eV", "</svg>"});
}

}  // namespace

TEST_CASE("bands agrees with dense diagonalisation", "[bands]") {
  for (const std::string &backend : backends_without_hardware()) check_bands(backend);
}

TEST_CASE("bands agrees with it on OpenCL", "[.opencl]") {
  // PoCL calls the linker.
  const Environment pocl{{"POCL_CACHE_DIR", built("tests/other_backends/pocl")},
                         {"PATH", std::getenv("PATH")}};
  const Outcome probe = run({built("examples/derivative")}, on_backend("opencl", pocl));
  if (mentions(probe, "Usable here")) skip_test(probe.output.c_str());
  check_bands("opencl", pocl);
}
