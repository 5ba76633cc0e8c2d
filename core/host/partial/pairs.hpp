// Two real lines a and b share the complex transform Z of a + ib. Their own spectra are
//
//   A(k) = (Z(k) + conj Z(-k)) / 2      and      B(k) = (Z(k) - conj Z(-k)) / 2i.
//
// These moves go between Z, in the cache, and the caller's spectra, and carry the scale. A complex
// line is its own Z. Each visits k and -k together, so every value is read once.
#pragma once

#include "host/complex_value.hpp"

namespace ferry::host {

// Z(ky, kz) is the complex value ky * step + kz * pitch. The caller's is ky + kz * ny.
struct PairShape {
  size_t ny;
  size_t nz;
  size_t step;
  size_t pitch;
};

// Calls visit(z, z_mirror, cell, cell_mirror) once for each k and its -k.
template <class Visit>
void for_each_mirror_pair(const PairShape shape, const Visit &visit) {
  for (size_t kz = 0; 2 * kz <= shape.nz; ++kz) {
    const size_t mirror = kz == 0 ? 0 : shape.nz - kz;
    visit(kz * shape.pitch, mirror * shape.pitch, kz * shape.ny, mirror * shape.ny);
    const size_t end = mirror == kz ? (shape.ny / 2) + 1 : shape.ny;
    for (size_t ky = 1; ky < end; ++ky) {
      visit((kz * shape.pitch) + (ky * shape.step),
            (mirror * shape.pitch) + ((shape.ny - ky) * shape.step), (kz * shape.ny) + ky,
            (mirror * shape.ny) + shape.ny - ky);
    }
  }
}

// With an odd number of lines, the last has no `b`.
template <class Real>
void separate_pair(const PairShape &shape, const Real *z, Real scale, Real *a, Real *b) {
  const Real half = scale / 2;
  for_each_mirror_pair(shape, [=](size_t at, size_t at_mirror, size_t cell, size_t mirror) {
    const ComplexValue<Real> plus = load_value(z, at) * half;
    const ComplexValue<Real> minus = load_value(z, at_mirror) * ComplexValue<Real>{half, -half};
    store_value(conjugate(plus + minus), a, mirror);
    store_value(plus + minus, a, cell);
    if (b == nullptr) return;
    const ComplexValue<Real> second = times_i(minus - plus);
    store_value(conjugate(second), b, mirror);
    store_value(second, b, cell);
  });
}

// The real part of a backward transform is that of the Hermitian part, (A(k) + conj A(-k)) / 2.
template <class Real>
void join_pair(const PairShape &shape, const Real *a, const Real *b, Real scale, Real *z) {
  const Real half = scale / 2;
  for_each_mirror_pair(shape, [=](size_t at, size_t at_mirror, size_t cell, size_t mirror) {
    const auto hermitian = [=](const Real *line) {
      return load_value(line, cell) + conjugate(load_value(line, mirror));
    };
    const ComplexValue<Real> first = hermitian(a);
    const ComplexValue<Real> second = b != nullptr ? times_i(hermitian(b)) : ComplexValue<Real>{};
    store_value((first - second) * ComplexValue<Real>{half, -half}, z, at_mirror);
    store_value((first + second) * half, z, at);
  });
}

// Calls visit(z, cell) for each k.
template <class Visit>
void for_each_cell(const PairShape shape, const Visit &visit) {
  for (size_t kz = 0; kz < shape.nz; ++kz) {
    for (size_t ky = 0; ky < shape.ny; ++ky) {
      visit((kz * shape.pitch) + (ky * shape.step), (kz * shape.ny) + ky);
    }
  }
}

}  // namespace ferry::host
