// The part of Highway that the kernels use, on 512-bit vectors of plain C++. It lets any machine
// test the layouts that AVX-512 gets. Each operation follows Highway's quick reference.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#define HWY_NAMESPACE eight_lanes
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define HWY_INLINE inline
#define HWY_RESTRICT
#define HWY_ONCE 1
#define HWY_ARCH_X86 1
#define HWY_AVX3 1
#define HWY_AVX2 2
#define HWY_SSE4 4
#define HWY_NEON 8
#define HWY_EMU128 16
#define HWY_SCALAR 32
#define HWY_TARGET HWY_AVX3
#define HWY_CHOOSE_AVX3(name) nullptr
#define HWY_CHOOSE_FALLBACK(name) &eight_lanes::name
#define HWY_CHOOSE_AVX2(name) nullptr
#define HWY_CHOOSE_SSE4(name) nullptr
#define HWY_CHOOSE_NEON(name) nullptr

namespace hwy {

namespace eight_lanes {

template <class T, size_t N>
struct Lanes {
  T at[N];
};

template <class T, size_t N>
struct Simd {
  using Vector = Lanes<T, N>;
  using Narrower = Simd<T, N / 2>;
};

template <class T>
using ScalableTag = Simd<T, 64 / sizeof(T)>;
template <class D>
using Vec = typename D::Vector;
template <class D>
using Half = typename D::Narrower;

template <class T, size_t N>
constexpr size_t MaxLanes(Simd<T, N>) {
  return N;
}

// Defines a function whose result has `value` in lane i.
#define FERRY_LANEWISE(name, parameters, value)     \
  template <class T, size_t N>                      \
  Lanes<T, N> name parameters {                     \
    Lanes<T, N> v;                                  \
    for (size_t i = 0; i < N; ++i) v.at[i] = value; \
    return v;                                       \
  }
#define V const Lanes<T, N> &
#define D Simd<T, N>

FERRY_LANEWISE(LoadU, (D, const T *from), from[i])
FERRY_LANEWISE(Set, (D, T x), x)
FERRY_LANEWISE(Zero, (D), T{})
FERRY_LANEWISE(Reverse, (D, V a), a.at[N - 1 - i])
FERRY_LANEWISE(Reverse2, (D, V a), a.at[i ^ 1U])
FERRY_LANEWISE(LowerHalf, (D, const Lanes<T, 2 * N> &a), a.at[i])
FERRY_LANEWISE(UpperHalf, (D, const Lanes<T, 2 * N> &a), a.at[N + i])
FERRY_LANEWISE(Neg, (V a), -a.at[i])
FERRY_LANEWISE(Add, (V a, V b), a.at[i] + b.at[i])
FERRY_LANEWISE(Sub, (V a, V b), a.at[i] - b.at[i])
FERRY_LANEWISE(Mul, (V a, V b), a.at[i] * b.at[i])
FERRY_LANEWISE(MulAdd, (V a, V b, V c), c.at[i] + (a.at[i] * b.at[i]))
FERRY_LANEWISE(NegMulAdd, (V a, V b, V c), c.at[i] - (a.at[i] * b.at[i]))
FERRY_LANEWISE(Combine, (D, const Lanes<T, N / 2> &high, const Lanes<T, N / 2> &low),
               (i < N / 2 ? low : high).at[i % (N / 2)])
FERRY_LANEWISE(ConcatEven, (D, V high, V low), (i < N / 2 ? low : high).at[2 * i % N])
FERRY_LANEWISE(ConcatOdd, (D, V high, V low), (i < N / 2 ? low : high).at[((2 * i) + 1) % N])
FERRY_LANEWISE(OddEven, (V odd, V even), (i % 2 == 0 ? even : odd).at[i])
FERRY_LANEWISE(DupEven, (V a), a.at[i / 2 * 2])
FERRY_LANEWISE(DupOdd, (V a), a.at[i | 1U])
// These two work within each 128-bit block, and are written for doubles.
FERRY_LANEWISE(InterleaveLower, (D, V a, V b), (i % 2 == 0 ? a : b).at[i / 2 * 2])
FERRY_LANEWISE(InterleaveUpper, (D, V a, V b), (i % 2 == 0 ? a : b).at[i | 1U])

inline void require_aligned(const void *address) {
  if (reinterpret_cast<uintptr_t>(address) % 64 != 0) __builtin_trap();
}

template <class T, size_t N>
void StoreU(V v, D, T *to) {
  std::memcpy(to, &v, sizeof v);
}
template <class T, size_t N>
Lanes<T, N> Load(D d, const T *from) {
  return require_aligned(from), LoadU(d, from);
}
template <class T, size_t N>
void Store(V v, D d, T *to) {
  require_aligned(to), StoreU(v, d, to);
}

#undef V
#undef D

}  // namespace eight_lanes
}  // namespace hwy
