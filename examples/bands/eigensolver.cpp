// Block steepest descent. Each step adds every state's preconditioned residual to the states, and
// takes the lowest eigenvectors of H within that small space (the Rayleigh-Ritz method).
#include "eigensolver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bands {
namespace {

using ferry::Complex;
using Matrix = std::vector<std::vector<Complex>>;

constexpr double tolerance = 1e-4;  // on a residual; an energy's error is about its square
constexpr int most_steps = 300;

Complex dot(const Complex *left, const Complex *right, size_t length) {
  Complex sum = 0;
  for (size_t g = 0; g < length; ++g) sum += std::conj(left[g]) * right[g];
  return sum;
}

void add(Complex factor, const Complex *from, Complex *to, size_t length) {
  for (size_t g = 0; g < length; ++g) to[g] += factor * from[g];
}

// Gram-Schmidt on the vectors from element `start` on. A second sweep removes the first's rounding.
void orthonormalise(Block &block, size_t start, size_t length) {
  for (size_t at = start; at < block.size(); at += length) {
    Complex *const vector = &block[at];
    for (int sweep = 0; sweep < 2; ++sweep) {
      for (size_t earlier = 0; earlier < at; earlier += length) {
        add(-dot(&block[earlier], vector, length), &block[earlier], vector, length);
      }
    }
    const double norm = std::sqrt(dot(vector, vector, length).real());
    for (size_t g = 0; g < length; ++g) vector[g] /= norm;
  }
}

// Jacobi's rotations make the Hermitian `h` diagonal. The eigenvectors are the result's columns.
Matrix diagonalise(Matrix &h) {
  const size_t n = h.size();
  Matrix vectors(n, std::vector<Complex>(n));
  for (size_t i = 0; i < n; ++i) vectors[i][i] = 1;
  for (bool is_diagonal = false; !is_diagonal;) {
    is_diagonal = true;
    for (size_t p = 0; p < n; ++p) {
      for (size_t q = p + 1; q < n; ++q) {
        const double size = std::sqrt(std::norm(h[p][q]));
        if (!(size > 1e-11)) continue;
        is_diagonal = false;
        const double angle = std::atan(2 * size / (h[q][q] - h[p][p]).real()) / 2;
        const double c = std::cos(angle);
        const Complex s = std::sin(angle) * h[p][q] / size;
        const auto rotate = [c](Complex &x, Complex &y, Complex sine) {
          y = (sine * std::exchange(x, (c * x) - (std::conj(sine) * y))) + (c * y);
        };
        for (size_t i = 0; i < n; ++i) rotate(vectors[i][p], vectors[i][q], s);
        for (size_t i = 0; i < n; ++i) rotate(h[i][p], h[i][q], s);
        for (size_t i = 0; i < n; ++i) rotate(h[p][i], h[q][i], std::conj(s));
      }
    }
  }
  return vectors;
}

// Replaces an orthonormal basis by its `count` lowest combinations, and likewise its images under
// H.
std::vector<double> keep_lowest(Block &basis, Block &images, size_t count, size_t length) {
  const size_t n = basis.size() / length;
  Matrix h(n, std::vector<Complex>(n));
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = i; j < n; ++j) {
      h[i][j] = dot(&basis[i * length], &images[j * length], length);
      h[j][i] = std::conj(h[i][j]);
    }
  }
  const Matrix vectors = diagonalise(h);
  std::vector<size_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return h[i][i].real(); });
  for (Block *block : {&basis, &images}) {
    Block lowest(count * length);
    for (size_t b = 0; b < count; ++b) {
      for (size_t i = 0; i < n; ++i)
        add(vectors[i][order[b]], &(*block)[i * length], &lowest[b * length], length);
    }
    *block = std::move(lowest);
  }
  std::vector<double> energies(count);
  for (size_t b = 0; b < count; ++b) energies[b] = h[order[b]][order[b]].real();
  return energies;
}

}  // namespace

std::vector<double> solve(const Hamiltonian &hamiltonian, std::span<const double> kinetic,
                          size_t wanted, Block &states) {
  const size_t length = kinetic.size();
  const size_t count = states.size() / length;
  Block images;
  for (int step = 0; step < most_steps; ++step) {
    const size_t known = images.size();
    orthonormalise(states, known, length);
    images.resize(states.size());
    hamiltonian(std::span(states).subspan(known), std::span(images).subspan(known));
    std::vector<double> energies = keep_lowest(states, images, count, length);

    bool has_converged = true;
    Block residual(length);
    for (size_t b = 0; b < count; ++b) {
      std::copy_n(&images[b * length], length, residual.begin());
      add(-energies[b], &states[b * length], residual.data(), length);
      if (dot(residual.data(), residual.data(), length).real() < tolerance * tolerance) continue;
      has_converged = has_converged && b >= wanted;
      // At large G, H is mostly kinetic energy, so dividing by that comes close to inverting it.
      for (size_t g = 0; g < length; ++g)
        states.push_back(residual[g] / std::max(kinetic[g] - energies[b], 0.7));
    }
    if (!has_converged) continue;
    states.resize(count * length);
    return energies;
  }
  throw std::runtime_error("the eigensolver did not converge");
}

}  // namespace bands
