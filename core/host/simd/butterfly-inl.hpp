// Small DFTs in registers: x[q] = sum over p of x[p] exp(-2 pi i p q / R), in natural order.
#if defined(FERRY_BUTTERFLY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_BUTTERFLY_INL
#undef FERRY_BUTTERFLY_INL
#else
#define FERRY_BUTTERFLY_INL
#endif

#include <numeric>

#include "host/simd/element-inl.hpp"
#include "toolkit/roots.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

template <size_t R, class Real>
using Legs = std::array<Element<Real>, R>;

template <size_t R>
constexpr std::array<toolkit::Root, R> roots = [] {
  std::array<toolkit::Root, R> table{};
  for (size_t k = 0; k < R; ++k) table[k] = toolkit::root_of_unity(static_cast<int64_t>(k), R);
  return table;
}();

// The factor that a composite radix is split by first. A prime gives itself.
constexpr size_t first_factor(size_t radix) {
  if (radix % 4 == 0) return 4;
  size_t factor = 2;
  while (factor < radix && radix % factor != 0) ++factor;
  return factor;
}

// Legs p and R - p share their cosines, and their sines differ in sign.
template <size_t R, class Real>
HWY_INLINE void odd_prime_butterfly(Legs<R, Real> &x) {
  constexpr size_t half = R / 2;
  Legs<half, Real> sums{};
  Legs<half, Real> differences{};
  const Element<Real> first = x[0];
  FERRY_UNROLL
  for (size_t p = 1; p <= half; ++p) {
    sums[p - 1] = add(x[p], x[R - p]);
    differences[p - 1] = subtract(x[p], x[R - p]);
    x[0] = add(x[0], sums[p - 1]);
  }
  FERRY_UNROLL
  for (size_t q = 1; q <= half; ++q) {
    Element<Real> even = scaled_add(roots<R>[q].re, sums[0], first);
    Element<Real> odd = scaled(roots<R>[q].im, differences[0]);
    FERRY_UNROLL
    for (size_t p = 2; p <= half; ++p) {
      even = scaled_add(roots<R>[p * q % R].re, sums[p - 1], even);
      odd = scaled_add(roots<R>[p * q % R].im, differences[p - 1], odd);
    }
    x[q] = add_i(even, odd);
    x[R - q] = subtract_i(even, odd);
  }
}

template <size_t R, class Real>
HWY_INLINE Element<Real> rotate(const Element<Real> &a, size_t k) {
  if (k == 0) return a;
  if (4 * k == R) return {a.im, hn::Neg(a.re)};
  if (8 * k == R) return scaled(roots<R>[k].re, subtract_i(a, a));
  if (8 * k == 3 * R) return scaled(roots<R>[k].re, add_i(a, a));
  return times(a, roots<R>[k].re, roots<R>[k].im);
}

template <size_t R, class Real>
HWY_INLINE void butterfly(Legs<R, Real> &x);

// The column of length 4 that starts at leg j of a hollow line: its two middle legs are zero.
template <size_t R, class In, class Real = In::Number>
HWY_INLINE Legs<4, Real> hollow_column(const In &in, size_t j) {
  const Element<Real> low = in.get(j);
  const Element<Real> high = in.get(j + (3 * R / 4));
  return {add(low, high), add_i(low, high), subtract(low, high), subtract_i(low, high)};
}

// Gives only the legs below R/4 and from 3R/4 on. R is a power of two.
template <class In>
struct Hollow : In {};
template <class In>
constexpr bool is_hollow = false;
template <class In>
constexpr bool is_hollow<Hollow<In>> = true;

// R = A B as B columns of length A, then A rows of length B. Coprime factors need no twiddles
// between the two (Good and Thomas); others do (Cooley and Tukey).
template <size_t R>
struct Composite {
  static constexpr size_t A = first_factor(R);
  static constexpr size_t B = R / A;
  static constexpr bool coprime = std::gcd(A, B) == 1;

  // The output that row q gives at position j.
  static constexpr std::array<std::array<size_t, B>, A> outputs = [] {
    std::array<std::array<size_t, B>, A> table{};
    for (size_t k = 0; k < R; ++k) table[k % A][coprime ? k % B : k / A] = k;
    return table;
  }();

  // Does rows `first`, `first + step` and so on. The compiler drops the work that only others need.
  template <size_t first, size_t step, class In, class Out>
  static HWY_INLINE void run_rows(const In &in, Out &out) {
    using Real = In::Number;
    std::array<Legs<B, Real>, A> rows{};
    FERRY_UNROLL
    for (size_t j = 0; j < B; ++j) {
      Legs<A, Real> column{};
      if constexpr (is_hollow<In>) {
        column = hollow_column<R>(in, j);
      } else {
        FERRY_UNROLL
        for (size_t p = 0; p < A; ++p) column[p] = in.get(((B * p) + (coprime ? A * j : j)) % R);
        butterfly<A>(column);
      }
      FERRY_UNROLL
      for (size_t q = first; q < A; q += step) {
        rows[q][j] = coprime ? column[q] : rotate<R>(column[q], j * q);
      }
    }
    FERRY_UNROLL
    for (size_t q = first; q < A; q += step) {
      butterfly<B>(rows[q]);
      FERRY_UNROLL
      for (size_t j = 0; j < B; ++j) out.put(outputs[q][j], rows[q][j]);
    }
  }
};

template <size_t R, class Real>
struct InRegisters {
  using Number = Real;
  Legs<R, Real> &x;
  [[nodiscard]] HWY_INLINE Element<Real> get(size_t p) const { return x[p]; }
  HWY_INLINE void put(size_t q, const Element<Real> &value) { x[q] = value; }
};

template <size_t R, class Real>
HWY_INLINE void butterfly(Legs<R, Real> &x) {
  if constexpr (R == 2) {
    const Element<Real> first = x[0];
    x[0] = add(first, x[1]);
    x[1] = subtract(first, x[1]);
  } else if constexpr (R == 4) {
    const Element<Real> even_sum = add(x[0], x[2]);
    const Element<Real> even_difference = subtract(x[0], x[2]);
    const Element<Real> odd_sum = add(x[1], x[3]);
    const Element<Real> odd_difference = subtract(x[1], x[3]);
    x[0] = add(even_sum, odd_sum);
    x[1] = subtract_i(even_difference, odd_difference);
    x[2] = subtract(even_sum, odd_sum);
    x[3] = add_i(even_difference, odd_difference);
  } else if constexpr (first_factor(R) < R) {
    InRegisters<R, Real> legs{x};
    Composite<R>::template run_rows<0, 1>(legs, legs);
  } else if constexpr (R > 1) {
    odd_prime_butterfly<R>(x);
  }
}

constexpr size_t vector_registers = HWY_ARCH_X86 && lanes<double> < 8 ? 16 : 32;

// From in.get(p) to out.put(q, value). If the two are different memory, a radix that would not fit
// the registers is done in two halves that each read the input: loads are cheaper than spills.
template <size_t R, bool may_reread, class In, class Out>
HWY_INLINE void butterfly(const In &in, Out out) {
  if constexpr (may_reread && R % 2 == 0 && 2 * R >= vector_registers) {
    Composite<R>::template run_rows<0, 2>(in, out);
    asm volatile("" ::: "memory");
    Composite<R>::template run_rows<1, 2>(in, out);
  } else if constexpr ((R > 4 && first_factor(R) < R) || is_hollow<In>) {
    Composite<R>::template run_rows<0, 1>(in, out);
  } else {
    Legs<R, typename In::Number> x{};
    FERRY_UNROLL
    for (size_t p = 0; p < R; ++p) x[p] = in.get(p);
    butterfly<R>(x);
    FERRY_UNROLL
    for (size_t q = 0; q < R; ++q) out.put(q, x[q]);
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
