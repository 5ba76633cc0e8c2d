// The lowest eigenstates of a Hamiltonian that is known only by its action on a block of vectors.
#pragma once

#include <ferry/ferry.hpp>
#include <functional>
#include <span>
#include <vector>

namespace bands {

// Vectors of one length, one after another, which is how ferry takes a batch.
using Block = std::vector<ferry::Complex>;

using Hamiltonian =
    std::function<void(std::span<const ferry::Complex> psi, std::span<ferry::Complex> h_psi)>;

// Turns the guess in `states` into orthonormal eigenvectors, and returns their energies in rising
// order. Only the first `wanted` converge: the rest are there to speed them up. `kinetic` is the
// diagonal of the kinetic energy, and has the length of a vector.
std::vector<double> solve(const Hamiltonian &hamiltonian, std::span<const double> kinetic,
                          size_t wanted, Block &states);

}  // namespace bands
