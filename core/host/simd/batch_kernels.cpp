// Compiles the batch kernels for each instruction set. The build does so once for each FERRY_REAL.
#include "host/simd/batch_kernels.hpp"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/batch_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "host/simd/prime_pass-inl.hpp"
#include "host/simd/rows-inl.hpp"
#include "host/simd/whole_lines-inl.hpp"

namespace ferry::host::HWY_NAMESPACE {
namespace {

// The fallbacks for old processors are not worth the time to compile.
constexpr bool is_wide = (HWY_TARGET & (HWY_SSE4 | HWY_EMU128 | HWY_SCALAR)) == 0;

// Each length adds to the time to compile, so the longer ones are only those that grids often have.
template <size_t R, class Real>
constexpr void add_length(BatchKernels<Real> &all) {
  if constexpr (R >= 4 &&
                (R <= largest_radix || R == 18 || R == 20 || R == 24 || R == 25 || R == 32)) {
    all.whole[R] = whole_lines<R, Real>;
    if constexpr (R >= 8) {
      all.whole_rows[R] = {complex_rows<R, Real>, rows_from_real<R, Real>, rows_to_real<R, Real>};
    }
    // With more than a few legs to spill, two passes are faster.
    if constexpr (R >= 15 && R <= vector_registers + 4) {
      all.whole_and_return[R] = whole_and_return<R, Real>;
    }
  }
}

template <class Real, size_t... R>
constexpr BatchKernels<Real> make_batch_kernels(std::index_sequence<R...> /*lengths*/) {
  BatchKernels<Real> all{};
  all.prime = prime_pass<Real>;
  all.prime_outputs = prime_outputs;
  if constexpr (is_wide) {
    (add_length<R>(all), ...);
    all.turn_rows = turn_rows<Real>;
    all.unturn_rows = unturn_rows<Real>;
    all.separate = separate<Real>;
    all.join = join<Real>;
    all.copy_rows = copy_rows<Real>;
  }
  return all;
}

constexpr BatchKernels<FERRY_REAL> batch_kernels =
    make_batch_kernels<FERRY_REAL>(std::make_index_sequence<longest_whole_line + 1>());

}  // namespace
}  // namespace ferry::host::HWY_NAMESPACE

#if HWY_ONCE
namespace ferry::host {

template <class Real>
std::array<const BatchKernels<Real> *, 5> built_batch_kernels() {
  return {HWY_CHOOSE_AVX3(batch_kernels), HWY_CHOOSE_AVX2(batch_kernels),
          HWY_CHOOSE_SSE4(batch_kernels), HWY_CHOOSE_NEON(batch_kernels),
          HWY_CHOOSE_FALLBACK(batch_kernels)};
}

template std::array<const BatchKernels<FERRY_REAL> *, 5> built_batch_kernels();

}  // namespace ferry::host
#endif
