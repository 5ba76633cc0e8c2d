// The passes that work on a transform's result while it is in registers, and pointwise arithmetic.
// kernels.hpp gives the formula of each.
#if defined(FERRY_OPERATOR_PASSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_OPERATOR_PASSES_INL
#undef FERRY_OPERATOR_PASSES_INL
#else
#define FERRY_OPERATOR_PASSES_INL
#endif

#include "host/simd/passes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

template <size_t R, bool is_shared, class Real>
struct TimesFactors {
  Legs<R, Real> &products;
  const Real *for_re;
  const Real *for_im;
  const ptrdiff_t *offsets;
  HWY_INLINE void put(size_t q, const Element<Real> &value) const {
    if constexpr (is_shared) {
      products[q] = scaled(for_re[offsets[q]], value);
    } else {
      products[q] = {hn::Mul(value.re, hn::LoadU(Tag<Real>{}, for_re + offsets[q])),
                     hn::Mul(value.im, hn::LoadU(Tag<Real>{}, for_im + offsets[q]))};
    }
  }
};

template <size_t R, bool twiddled, bool is_shared, class Real>
void meet_pass(Real *work, size_t blocks, const Reals<const Real> &given, const Real *twiddles,
               Upcoming &upcoming) {
  constexpr size_t step = element_size<Real>;
  const Reals<const Real> factors = given;
  Prefetcher<R, Real> prefetcher(upcoming, blocks);
  const Real *const for_im = factors.base + (factors.is_paired ? lanes<Real> : 0);
  const ptrdiff_t *offsets = factors.offsets;
  for (size_t block = 0; block < blocks; ++block, offsets += R, work += R * step) {
    prefetcher.advance();
    Legs<R, Real> products{};
    butterfly<R, false>(FromWork<Real>{work, step},
                        TimesFactors<R, is_shared, Real>{products, factors.base, for_im, offsets});
    butterfly<R, false>(InRegisters<R, Real>{products},
                        ToWork<twiddled, Real>{work, step, twiddles});
    if constexpr (twiddled) twiddles += 2 * (R - 1);
  }
}

template <size_t R, class Real>
void last_pass_back(const Real *work, const Sink<Real> &given, size_t m, Upcoming &upcoming) {
  const Sink<Real> sink = given;
  Prefetcher<R, Real> prefetcher(upcoming, m);
  const ptrdiff_t *offsets = sink.offsets;
  for (size_t j = 0; j < m; ++j, offsets += R, work += element_size<Real>) {
    prefetcher.advance();
    butterfly<R, true>(FromWork<Real, (R < 15)>{work, m * element_size<Real>},
                       ToTable<split, Real>{sink.base, offsets});
  }
}

template <bool is_paired, class Real>
struct AddSquares {
  Real *base;
  const ptrdiff_t *offsets;
  const Real *weights;
  HWY_INLINE void put(size_t q, const Element<Real> &value) const {
    const Vector<Real> re = hn::Mul(value.re, value.re);
    if constexpr (is_paired) {
      add_to(re, offsets[q], 0);
      add_to(hn::Mul(value.im, value.im), offsets[q], lanes<Real>);
    } else {
      add_to(hn::MulAdd(value.im, value.im, re), offsets[q], 0);
    }
  }
  HWY_INLINE void add_to(const Vector<Real> &squares, ptrdiff_t offset, size_t half) const {
    const Tag<Real> tag;
    Real *const sums = base + offset + half;
    hn::StoreU(hn::MulAdd(squares, hn::LoadU(tag, weights + half), hn::LoadU(tag, sums)), tag,
               sums);
  }
};

template <size_t R, bool is_paired, class Real>
void square_pass(const Real *work, size_t blocks, const Reals<Real> &given, const Real *weights,
                 Upcoming &upcoming) {
  const Reals<Real> sums = given;
  Prefetcher<R, Real> prefetcher(upcoming, blocks);
  const ptrdiff_t *offsets = sums.offsets;
  for (size_t block = 0; block < blocks; ++block, offsets += R, work += R * element_size<Real>) {
    prefetcher.advance();
    butterfly<R, true>(FromWork<Real>{work, element_size<Real>},
                       AddSquares<is_paired, Real>{sums.base, offsets, weights});
  }
}

template <int32_t operation, class Real>
void pointwise_rows(const toolkit::Band<Real> &first_row, const Rows &given) {
  const Rows rows = given;
  for (int64_t y = 0; y < rows.count; ++y) {
    toolkit::Band<Real> row = first_row;
    row.input += y * rows.input_pitch;
    row.output += y * rows.output_pitch;
    if (row.factor != nullptr) row.factor += y * rows.factor_pitch;
#ifndef __clang__
#pragma GCC ivdep  // the output is the input itself, or lies apart from it
#endif
    for (int64_t x = 0; x < rows.length; ++x) row.template update<operation>(x);
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
