// Compiles the pairs' kernels for each instruction set. The build does so once for each FERRY_REAL.
#include "host/exchange/kernels.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/exchange/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "host/exchange/passes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {
namespace {

// Compilers vectorise a maximum of integers, such as these exponents, but not one of reals.
template <class Real>
Real magnitude(const Real *values, size_t count) {
  using Bits = std::conditional_t<sizeof(Real) == 8, int64_t, int32_t>;
  constexpr Real infinity = std::numeric_limits<Real>::infinity();
  Bits exponent = 0;
  std::memcpy(&exponent, &infinity, sizeof exponent);
  Bits largest = 0;
  for (size_t i = 0; i < count; ++i) {
    Bits bits = 0;
    std::memcpy(&bits, values + i, sizeof bits);
    largest = std::max<Bits>(largest, bits & exponent);
  }
  Real power = 0;
  std::memcpy(&power, &largest, sizeof power);
  return power;
}

}  // namespace
}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace ferry::host::HWY_NAMESPACE {
namespace {

// The other radices are rare, and would take longer to compile than all of these.
template <class Real, size_t R>
constexpr PairKernels<Real>::OfRadix passes() {
  if constexpr (R != 1 && (R < 3 || R > 12 || R == 7 || R == 11)) {
    return {};
  } else {
    return {
        .first = {{{density_pass<R, false, false, 1, Real>, density_pass<R, false, true, 1, Real>},
                   {density_pass<R, true, false, 1, Real>, density_pass<R, true, true, 1, Real>}}},
        .last = {{{terms_pass<R, false, false, Real>, terms_pass<R, false, true, Real>},
                  {terms_pass<R, true, false, Real>, terms_pass<R, true, true, Real>}}}};
  }
}

template <class Real, size_t... R>
constexpr PairKernels<Real> make_kernels(std::index_sequence<R...> /*radices*/) {
  if constexpr (HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128) {
    return {};
  } else {
    return {.radix = {passes<Real, R>()...},
            .spinor_density = {density_pass<1, false, false, 2, Real>,
                               density_pass<1, true, false, 2, Real>},
            .magnitude = magnitude<Real>};
  }
}

constexpr PairKernels<FERRY_REAL> pair_kernels =
    make_kernels<FERRY_REAL>(std::make_index_sequence<largest_radix + 1>());

}  // namespace
}  // namespace ferry::host::HWY_NAMESPACE

#if HWY_ONCE
namespace ferry::host {

template <class Real>
std::array<const PairKernels<Real> *, 5> built_pair_kernels() {
  return {HWY_CHOOSE_AVX3(pair_kernels), HWY_CHOOSE_AVX2(pair_kernels),
          HWY_CHOOSE_SSE4(pair_kernels), HWY_CHOOSE_NEON(pair_kernels),
          HWY_CHOOSE_FALLBACK(pair_kernels)};
}

template std::array<const PairKernels<FERRY_REAL> *, 5> built_pair_kernels();

}  // namespace ferry::host
#endif
