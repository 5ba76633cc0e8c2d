// The band structure of silicon, from the empirical pseudopotential of Cohen and Bergstresser
// (Phys. Rev. 141, 789). H is never stored: ferry applies it, and sums the valence density.
//
// Energies are in rydbergs until they are shown, and wave vectors in units of 2 pi / a. The grid
// spans the primitive cell, with the middle of a bond at its origin.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "eigensolver.hpp"
#include "picture.hpp"

namespace {

using ferry::Complex;
using std::numbers::pi;
using Vector = std::array<double, 3>;

constexpr double ev_per_rydberg = 13.605693123;
constexpr double unit_of_k = 2 * pi / (5.43 / 0.529177211);  // per bohr, for a = 5.43 angstrom
constexpr int cutoff = 52;                                   // on |G|^2
constexpr int64_t n = 16;  // grid points along each axis: enough that V psi has no aliasing
constexpr int64_t points = n * n * n;
constexpr size_t valence = 4;   // bands that hold electrons
constexpr size_t shown = 8;     // bands that converge
constexpr size_t carried = 11;  // bands in the eigensolver's block

// The reciprocal lattice of a face-centred cubic crystal is body-centred.
Vector cartesian(double h, double k, double l) {
  return {k + l - h, l + h - k, h + k - l};
}

double square(const ferry::Miller &miller, const Vector &k = {}) {
  const Vector g = cartesian(miller[0], miller[1], miller[2]);
  return std::pow(k[0] + g[0], 2) + std::pow(k[1] + g[1], 2) + std::pow(k[2] + g[2], 2);
}

Vector between(const Vector &from, const Vector &to, double share) {
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
          std::lerp(from[2], to[2], share)};
}

std::vector<ferry::Miller> sphere() {
  std::vector<ferry::Miller> list;
  for (int at = 0; at < points; ++at) {
    const auto index = [&](int stride) {
      return static_cast<int32_t>((at / stride % n) - (n / 2));
    };
    const ferry::Miller g{index(1), index(n), index(n * n)};
    if (square(g) <= cutoff) list.push_back(g);
  }
  return list;
}

class Silicon {
 public:
  // The two atoms lie at plus and minus (a / 8)(1, 1, 1), so V(G) is a form factor times a cosine.
  Silicon() {
    std::map<double, double> form_factor{{3, -0.21}, {8, 0.04}, {11, 0.08}};
    std::vector<Complex> coefficients;
    for (const ferry::Miller &g : miller_) {
      coefficients.emplace_back(form_factor[square(g)] * std::cos(pi / 4 * (g[0] + g[1] + g[2])));
    }
    std::vector<Complex> grid(points);
    plan_.backward(coefficients, grid);
    for (const Complex &value : grid) potential_.push_back(value.real());
  }

  // The lowest energies at k, in eV. It starts from the last k's states, with some noise so that it
  // also finds states of a symmetry that those lack.
  std::vector<double> solve(const Vector &k) {
    std::vector<double> kinetic;
    for (const ferry::Miller &g : miller_) kinetic.push_back(unit_of_k * unit_of_k * square(g, k));
    std::uniform_real_distribution<double> noise(-0.01, 0.01);
    for (size_t at = 0; at < states_.size(); ++at) {
      states_[at] +=
          Complex{noise(random_), noise(random_)} / (1 + std::pow(kinetic[at % kinetic.size()], 2));
    }
    const auto hamiltonian = [&](std::span<const Complex> psi, std::span<Complex> h_psi) {
      const int64_t bands = std::ssize(psi) / std::ssize(kinetic);
      plan_.apply({.count = bands,
                   .input = psi,
                   .output = h_psi,
                   .potential = potential_,
                   .diagonal = kinetic},
                  1.0 / points);
    };
    std::vector<double> energies = bands::solve(hamiltonian, kinetic, shown, states_);
    energies.resize(shown);
    for (double &energy : energies) energy *= ev_per_rydberg;
    return energies;
  }

  // In electrons per cell, from 3 x 3 x 3 points in the Brillouin zone.
  std::vector<double> valence_density() {
    const std::vector<double> occupations(valence, 2);
    std::vector<double> density(points);
    for (int at = 0; at < 27; ++at) {
      const auto fraction = [&](int stride) { return std::array{-1, 0, 1}[at / stride % 3] / 3.0; };
      solve(cartesian(fraction(1), fraction(3), fraction(9)));
      plan_.add_density(
          {.count = valence, .input = states_, .weights = occupations, .density = density},
          1.0 / 27);
    }
    return density;
  }

 private:
  std::vector<ferry::Miller> miller_ = sphere();
  ferry::PwPlan plan_{{n, n, n}, miller_, FERRY_PW_COMPLEX};
  std::vector<double> potential_;
  bands::Block states_ = bands::Block(carried * miller_.size());
  std::mt19937 random_{1};
};

struct Leg {
  Vector from;
  Vector to;
  int steps;
  const char *end;
};

// U and K are one point of the zone, seen from two sides. The first leg is only the start.
constexpr std::array legs{
    Leg{{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}, 1, "L"}, Leg{{0.5, 0.5, 0.5}, {0, 0, 0}, 16, "Γ"},
    Leg{{0, 0, 0}, {1, 0, 0}, 20, "X"}, Leg{{1, 0, 0}, {1, 0.25, 0.25}, 6, "U, K"},
    Leg{{0.75, 0.75, 0}, {0, 0, 0}, 20, "Γ"}};

void run(const std::string &file) {
  fmt::print("Backend: {}\nEnergies in eV, from the top of the valence bands:\n",
             ferry::backend_name());
  Silicon silicon;
  const double top = silicon.solve({0, 0, 0})[valence - 1];
  std::vector<bands::Point> path;
  std::vector<Vector> ks;
  double distance = 0;
  for (const auto &[from, to, steps, end] : legs) {
    for (int step = 1; step <= steps; ++step) {
      distance += std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) / steps;
      ks.push_back(between(from, to, static_cast<double>(step) / steps));
      path.push_back({distance, silicon.solve(ks.back()), step == steps ? end : ""});
      for (double &energy : path.back().energies) energy -= top;
    }
    fmt::print("{:>4}: {:9.5f}\n", end, fmt::join(path.back().energies, " "));
    std::fflush(stdout);
  }

  // The conduction band's minimum lies between the path's points, at the tip of a parabola.
  const auto edge = [](const bands::Point &point) { return point.energies[valence]; };
  const size_t at =
      std::ranges::min_element(path.begin() + 1, path.end() - 1, {}, edge) - path.begin();
  const double left = edge(path[at - 1]) - edge(path[at]);
  const double right = edge(path[at + 1]) - edge(path[at]);
  const Vector lowest = between(ks[at], ks[at + 1], (left - right) / (2 * (left + right)));
  const double gap = silicon.solve(lowest)[valence] - top;
  fmt::print("Gap: {:.4f} eV\nConduction minimum: k = ({:.3f})\n", gap, fmt::join(lowest, ", "));
  std::fflush(stdout);

  const std::vector<double> density = silicon.valence_density();
  fmt::print("Valence electrons: {:.6f}\n", std::reduce(density.begin(), density.end()) / points);
  fmt::print("Density in the middle of a bond: {:.3f} electrons per cell\n", density[0]);
  bands::draw(file, path, valence, gap);
  fmt::print("Wrote {}\n", file);
}

}  // namespace

int main(int argc, char **argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::fputs("usage: bands [picture.svg]\n", stderr);
    return 2;
  }
  try {
    run(argc == 2 ? argv[1] : "bands.svg");
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bands: %s\n", error.what());
    return 1;
  }
}
