// A *packed* element is one vector of W/2 complex values, each with its real part and then its
// imaginary part, as they lie in the caller's arrays. It needs half the registers of a split one
// and no shuffle to load or store, but one for each multiplication by i. That suits a line which is
// transformed by a single butterfly. With these overloads, the butterflies take Packed<Real> for
// Real.
#if defined(FERRY_PACKED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_PACKED_INL
#undef FERRY_PACKED_INL
#else
#define FERRY_PACKED_INL
#endif

#include "host/simd/butterfly-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

template <class Real>
struct Packed;

template <class Real>
struct Element<Packed<Real>> {
  Vector<Real> values;
};
template <class Real>
using Values = Element<Packed<Real>>;

template <class Real>
constexpr std::array<Real, lanes<Real>> conjugating_signs = [] {
  std::array<Real, lanes<Real>> signs{};
  for (size_t i = 0; i < signs.size(); ++i) signs[i] = i % 2 == 0 ? 1 : -1;
  return signs;
}();

// `factor` for each real part, and its negative for each imaginary one.
template <class Real>
HWY_INLINE Vector<Real> conjugating(double factor) {
  return hn::Mul(broadcast<Real>(factor), hn::LoadU(Tag<Real>{}, conjugating_signs<Real>.data()));
}

template <class Real>
HWY_INLINE Vector<Real> swapped(const Values<Real> &a) {
  return Reverse2(Tag<Real>{}, a.values);
}

template <class Real>
HWY_INLINE Values<Real> add(const Values<Real> &a, const Values<Real> &b) {
  return {hn::Add(a.values, b.values)};
}

template <class Real>
HWY_INLINE Values<Real> subtract(const Values<Real> &a, const Values<Real> &b) {
  return {hn::Sub(a.values, b.values)};
}

template <class Real>
HWY_INLINE Values<Real> add_i(const Values<Real> &a, const Values<Real> &b) {
  return {hn::NegMulAdd(swapped(b), conjugating<Real>(1), a.values)};
}

template <class Real>
HWY_INLINE Values<Real> subtract_i(const Values<Real> &a, const Values<Real> &b) {
  return {hn::MulAdd(swapped(b), conjugating<Real>(1), a.values)};
}

template <class Number, class Real>
HWY_INLINE Values<Real> scaled(Number factor, const Values<Real> &a) {
  return {hn::Mul(broadcast<Real>(factor), a.values)};
}

template <class Real>
HWY_INLINE Values<Real> scaled_add(double factor, const Values<Real> &a, const Values<Real> &b) {
  return {hn::MulAdd(broadcast<Real>(factor), a.values, b.values)};
}

template <size_t R, class Real>
HWY_INLINE Values<Real> rotate(const Values<Real> &a, size_t k) {
  if (k == 0) return a;
  const Vector<Real> turned = hn::Mul(swapped(a), conjugating<Real>(-roots<R>[k].im));
  return 4 * k == R ? Values<Real>{turned} : scaled_add(roots<R>[k].re, a, {turned});
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
