// Poisson's equation in a periodic cell of any shape, in atomic units:
//
//   V(G) = 4 pi rho(G) / |G|^2,  V(0) = 0,   E = 2 pi volume * sum of |rho(G)|^2 / |G|^2
#pragma once

#include <ferry/ferry.hpp>

#include "cube.hpp"

class Coulomb {
 public:
  explicit Coulomb(const Cube &cube);

  // ferry's first axis is the fastest, which is the cube file's last.
  [[nodiscard]] const std::array<int64_t, 3> &n() const { return n_; }
  [[nodiscard]] double points() const { return static_cast<double>(n_[0] * n_[1] * n_[2]); }

  [[nodiscard]] double volume() const { return volume_; }

  // Every cell, with indices from -n / 2, as CP2K lists them.
  [[nodiscard]] std::vector<ferry::Miller> whole_box() const;

  // Replaces the density's coefficients by the potential's, and returns their part of the energy.
  double apply(std::span<const ferry::Miller> miller, std::span<ferry::Complex> coefficients) const;

 private:
  std::array<int64_t, 3> n_;
  std::array<Vector, 3> reciprocal_{};
  double volume_;
};

// Prints the energy, or throws if it is not finite.
void print_energy(double energy);
