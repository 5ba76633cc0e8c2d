// A DFT of up to 16 points that stays in registers:
//
//   v[k] <- sum over j of v[j] exp(sign 2 pi i j k / radix)
//
// Device compilers unroll every loop here, so each index and each root becomes a constant.
#pragma once

#include <initializer_list>

#include "gpu/own/program.hpp"
#include "toolkit/roots.hpp"

// NOLINTBEGIN(*-c-arrays): std::array's members are not device code
namespace ferry::gpu::own {

template <class Real>
FERRY_KERNEL Complex<Real> operator+(Complex<Real> a, Complex<Real> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class Real>
FERRY_KERNEL Complex<Real> operator-(Complex<Real> a, Complex<Real> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class Real>
FERRY_KERNEL Complex<Real> operator*(Real factor, Complex<Real> a) {
  return {factor * a.re, factor * a.im};
}

template <class Real>
FERRY_KERNEL Complex<Real> operator*(Complex<Real> a, Complex<Real> b) {
  return {(a.re * b.re) - (a.im * b.im), (a.re * b.im) + (a.im * b.re)};
}

template <class Real>
FERRY_KERNEL Complex<Real> conjugate(Complex<Real> a) {
  return {a.re, -a.im};
}

// sign i a
template <int sign, class Real>
FERRY_KERNEL Complex<Real> quarter_turn(Complex<Real> a) {
  return sign > 0 ? Complex<Real>{-a.im, a.re} : Complex<Real>{a.im, -a.re};
}

template <class Real, int n>
struct Roots {
  Complex<Real> at[n];
};

// at[k] = exp(sign 2 pi i k / n)
template <class Real, int n, int sign>
inline constexpr Roots<Real, n> roots = [] {
  Roots<Real, n> all{};
  for (int k = 0; k < n; ++k) {
    const toolkit::Root root = toolkit::root_of_unity(k, n);
    all.at[k] = {static_cast<Real>(root.re), static_cast<Real>(-sign * root.im)};
  }
  return all;
}();

// The length of the inner DFTs of a composite radix, and 1 for a prime.
template <int radix>
inline constexpr int inner_radix = [] {
  for (const int factor : {4, 2, 3}) {
    if (radix > factor && radix % factor == 0) return factor;
  }
  return 1;
}();

template <int sign, class Real, int radix>
FERRY_KERNEL void dft(Complex<Real> (&v)[radix]);

// Points j and radix - j share their cosines, and differ in the sign of their sines.
template <int sign, class Real, int radix>
FERRY_KERNEL void odd_prime_dft(Complex<Real> (&v)[radix]) {
  constexpr Roots<Real, radix> w = roots<Real, radix, 1>;
  constexpr int half = radix / 2;
  Complex<Real> sums[half];
  Complex<Real> differences[half];
  const Complex<Real> first = v[0];
  FERRY_UNROLL
  for (int j = 0; j < half; ++j) {
    sums[j] = v[j + 1] + v[radix - 1 - j];
    differences[j] = v[j + 1] - v[radix - 1 - j];
    v[0] = v[0] + sums[j];
  }
  FERRY_UNROLL
  for (int k = 1; k <= half; ++k) {
    Complex<Real> even = first + (w.at[k].re * sums[0]);
    Complex<Real> odd = w.at[k].im * differences[0];
    FERRY_UNROLL
    for (int j = 1; j < half; ++j) {
      even = even + (w.at[k * (j + 1) % radix].re * sums[j]);
      odd = odd + (w.at[k * (j + 1) % radix].im * differences[j]);
    }
    v[k] = even + quarter_turn<sign>(odd);
    v[radix - k] = even - quarter_turn<sign>(odd);
  }
}

// Cooley and Tukey's split. Factors that are coprime take Good's order, which needs no roots.
template <int sign, class Real, int radix>
FERRY_KERNEL void composite_dft(Complex<Real> (&v)[radix]) {
  constexpr Roots<Real, radix> w = roots<Real, radix, sign>;
  constexpr int inner = inner_radix<radix>;
  constexpr int outer = radix / inner;
  constexpr bool are_coprime = outer % inner != 0 && inner % outer != 0;
  Complex<Real> turned[inner][outer];
  FERRY_UNROLL
  for (int b = 0; b < outer; ++b) {
    Complex<Real> part[inner];
    FERRY_UNROLL
    for (int a = 0; a < inner; ++a)
      part[a] = v[((outer * a) + (are_coprime ? inner * b : b)) % radix];
    dft<sign>(part);
    FERRY_UNROLL
    for (int a = 0; a < inner; ++a) {
      const int k = are_coprime ? 0 : a * b;
      if (k != 0) part[a] = 4 * k == radix ? quarter_turn<sign>(part[a]) : part[a] * w.at[k];
      turned[a][b] = part[a];
    }
  }
  FERRY_UNROLL
  for (int a = 0; a < inner; ++a) dft<sign>(turned[a]);
  FERRY_UNROLL
  for (int k = 0; k < radix; ++k) v[k] = turned[k % inner][are_coprime ? k % outer : k / inner];
}

template <int sign, class Real, int radix>
FERRY_KERNEL void dft(Complex<Real> (&v)[radix]) {
  if constexpr (radix == 2) {
    const Complex<Real> first = v[0];
    v[0] = first + v[1];
    v[1] = first - v[1];
  } else if constexpr (inner_radix<radix> > 1) {
    composite_dft<sign>(v);
  } else if constexpr (radix > 1) {
    odd_prime_dft<sign>(v);
  }
}

}  // namespace ferry::gpu::own
// NOLINTEND(*-c-arrays)
