// Compiles the kernels for each instruction set. The build does so once for each FERRY_REAL.
#include "host/simd/kernels.hpp"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "host/simd/apart_passes-inl.hpp"
#include "host/simd/operator_passes-inl.hpp"
#include "host/simd/turns-inl.hpp"

namespace ferry::host::HWY_NAMESPACE {
namespace {

constexpr std::string_view name() {
  if (HWY_TARGET == HWY_AVX3) return "avx512";
  if (HWY_TARGET == HWY_AVX2) return "avx2";
  if (HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128) return "scalar";
  return HWY_ARCH_X86 ? "sse4" : "neon";
}

template <class Real, size_t R>
constexpr RadixPasses<Real> passes() {
  RadixPasses<Real> all{};
  if constexpr (R > 0) {
    all.first = {
        {{first_pass<R, split, false, Real>, first_pass<R, split, true, Real>},
         {first_pass<R, interleaved, false, Real>, first_pass<R, interleaved, true, Real>}}};
    all.first[hollow] = all.first[split];
    all.middle = middle_pass<R, Real>;
    all.last = {last_pass<R, split, Real>, last_pass<R, interleaved, Real>,
                last_pass<R, split, Real>};
  }
  // They double the time to compile, which the fallbacks for old processors are not worth.
  if constexpr (R > 0 && name() != "sse4" && name() != "scalar") {
    all.meet = {meet_pass<R, false, false, Real>, meet_pass<R, true, false, Real>};
    all.meet_shared = {meet_pass<R, false, true, Real>, meet_pass<R, true, true, Real>};
    all.first_apart = {first_pass_apart<R, false, Real>, first_pass_apart<R, true, Real>};
    all.last_apart = last_pass_apart<R, Real>;
    all.last_back.fill(last_pass_back<R, Real>);
    if constexpr (R % 4 == 0) {
      if constexpr (R != 12) all.first[hollow][1] = first_pass_hollow<R, Real>;
      all.last[hollow] = last_pass_hollow<R, false, Real>;
      all.last_back[1] = last_pass_hollow<R, true, Real>;
    }
    all.square = {square_pass<R, false, Real>, square_pass<R, true, Real>};
  }
  return all;
}

template <class Real, size_t... R, int32_t... operations>
constexpr Kernels<Real> make_kernels(std::index_sequence<R...> /*radices*/,
                                     std::integer_sequence<int32_t, operations...> /*all*/) {
  return {.name = name(),
          .lanes = lanes<Real>,
          .radix = {passes<Real, R>()...},
          .turn_complex = {turn_complex<split, Real>, turn_complex<interleaved, Real>},
          .unturn_complex = {unturn_complex<split, Real>, unturn_complex<interleaved, Real>},
          .twist_and_turn = twist_and_turn<Real>,
          .turn_real = turn_real<Real>,
          .unturn_real = unturn_real<Real>,
          .multiply = multiply<Real>,
          .fold_forward = fold_forward<Real>,
          .fold_backward = fold_backward<Real>,
          .fold_along = fold_along<Real>,
          .pack = pack<Real>,
          .unpack = unpack<Real>,
          .add_lanes = add_lanes<Real>,
          .pointwise = {pointwise_rows<operations, Real>...}};
}

constexpr Kernels<FERRY_REAL> kernels =
    make_kernels<FERRY_REAL>(std::make_index_sequence<largest_radix + 1>(),
                             std::make_integer_sequence<int32_t, FERRY_SQUARE_SPINOR + 1>());

}  // namespace
}  // namespace ferry::host::HWY_NAMESPACE

#if HWY_ONCE
namespace ferry::host {

template <class Real>
std::array<const Kernels<Real> *, 5> built_kernels() {
  return {HWY_CHOOSE_AVX3(kernels), HWY_CHOOSE_AVX2(kernels), HWY_CHOOSE_SSE4(kernels),
          HWY_CHOOSE_NEON(kernels), HWY_CHOOSE_FALLBACK(kernels)};
}

template std::array<const Kernels<FERRY_REAL> *, 5> built_kernels();

}  // namespace ferry::host
#endif
