// An element in registers, and its arithmetic. Highway includes this once per instruction set.
#if defined(FERRY_ELEMENT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_ELEMENT_INL
#undef FERRY_ELEMENT_INL
#else
#define FERRY_ELEMENT_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "host/simd/kernels.hpp"

// A butterfly must be straight-line code for its elements to stay in registers.
#ifndef FERRY_UNROLL
#define FERRY_UNROLL _Pragma("GCC unroll 32")
#endif

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
using Tag = hn::ScalableTag<Real>;
template <class Real>
using Vector = hn::Vec<Tag<Real>>;
template <class Real>
constexpr size_t lanes = hn::MaxLanes(Tag<Real>{});
template <class Real>
constexpr size_t element_size = 2 * lanes<Real>;
static_assert(lanes<float> <= most_lanes);

// Declare arrays of these with {}. On Arm, GCC cannot inline a vector's constructor into an
// implicit one, which lacks the target's attributes.
template <class Real>
struct Element {
  Vector<Real> re;
  Vector<Real> im;
};

template <class Real, class Number>
HWY_INLINE Vector<Real> broadcast(Number value) {
  return hn::Set(Tag<Real>{}, static_cast<Real>(value));
}

template <class Real>
HWY_INLINE Element<Real> add(const Element<Real> &a, const Element<Real> &b) {
  return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)};
}

template <class Real>
HWY_INLINE Element<Real> subtract(const Element<Real> &a, const Element<Real> &b) {
  return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)};
}

// a + ib
template <class Real>
HWY_INLINE Element<Real> add_i(const Element<Real> &a, const Element<Real> &b) {
  return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)};
}

// a - ib
template <class Real>
HWY_INLINE Element<Real> subtract_i(const Element<Real> &a, const Element<Real> &b) {
  return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)};
}

template <class Number, class Real>
HWY_INLINE Element<Real> scaled(Number factor, const Element<Real> &a) {
  const Vector<Real> f = broadcast<Real>(factor);
  return {hn::Mul(f, a.re), hn::Mul(f, a.im)};
}

// factor a + b
template <class Real>
HWY_INLINE Element<Real> scaled_add(double factor, const Element<Real> &a, const Element<Real> &b) {
  const Vector<Real> f = broadcast<Real>(factor);
  return {hn::MulAdd(f, a.re, b.re), hn::MulAdd(f, a.im, b.im)};
}

// a (b.re + i b.im)
template <class Real>
HWY_INLINE Element<Real> times(const Element<Real> &a, const Element<Real> &b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)),
          hn::MulAdd(a.re, b.im, hn::Mul(a.im, b.re))};
}

template <class Real, class Number>
HWY_INLINE Element<Real> times(const Element<Real> &a, Number re, Number im) {
  return times(a, Element<Real>{broadcast<Real>(re), broadcast<Real>(im)});
}

// Swaps between the two packings; it is its own inverse.
template <class Real>
HWY_INLINE Element<Real> repack(const Element<Real> &a) {
#if HWY_TARGET == HWY_SCALAR
  return a;
#else
  if constexpr (sizeof(Real) == 8) {
    const Tag<Real> tag;
    return {hn::InterleaveLower(tag, a.re, a.im), hn::InterleaveUpper(tag, a.re, a.im)};
  } else {
    return {hn::OddEven(hn::DupEven(a.im), a.re), hn::OddEven(a.im, hn::DupOdd(a.re))};
  }
#endif
}

template <Packing packing = split, class Real>
HWY_INLINE Element<Real> load(const Real *from) {
  const Element<Real> a{hn::LoadU(Tag<Real>{}, from), hn::LoadU(Tag<Real>{}, from + lanes<Real>)};
  return packing == split ? a : repack(a);
}

template <Packing packing = split, class Real>
HWY_INLINE void store(const Element<Real> &element, Real *to) {
  const Element<Real> a = packing == split ? element : repack(element);
  hn::StoreU(a.re, Tag<Real>{}, to);
  hn::StoreU(a.im, Tag<Real>{}, to + lanes<Real>);
}

// The address may lie past the array: it is never read, nor formed as a pointer.
// A prefetch for writing also takes the line from the other cores that have read it.
template <bool for_writing = false>
HWY_INLINE void prefetch_line(uintptr_t address) {
  // NOLINTNEXTLINE(*-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void *>(address), for_writing ? 1 : 0, 2);
}

template <size_t reals, bool for_writing = false, class Real>
HWY_INLINE void prefetch(const Real *base, ptrdiff_t ahead) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(base) + (ahead * sizeof(Real));
  FERRY_UNROLL
  for (size_t line = 0; line < reals * sizeof(Real); line += cache_line) {
    prefetch_line<for_writing>(address + line);
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
