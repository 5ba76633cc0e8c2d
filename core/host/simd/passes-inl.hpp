// The passes of a 1D transform. kernels.hpp gives the layout and the formula of each.
#if defined(FERRY_PASSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_PASSES_INL
#undef FERRY_PASSES_INL
#else
#define FERRY_PASSES_INL
#endif

#include "host/simd/butterfly-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

template <Packing packing, class Real>
struct FromTable {
  using Number = Real;
  const Real *base;
  const ptrdiff_t *offsets;
  [[nodiscard]] HWY_INLINE Element<Real> get(size_t p) const {
    return load<packing>(base + offsets[p]);
  }
};

template <Packing packing, class Real>
struct ToTable {
  Real *base;
  const ptrdiff_t *offsets;
  HWY_INLINE void put(size_t q, const Element<Real> &value) const {
    store<packing>(value, base + offsets[q]);
  }
};

template <class Real>
struct FromWork {
  using Number = Real;
  const Real *first;
  size_t step;
  [[nodiscard]] HWY_INLINE Element<Real> get(size_t p) const { return load(first + (p * step)); }
};

template <bool twiddled, class Real>
struct ToWork {
  Real *first;
  size_t step;
  const Real *twiddles;
  HWY_INLINE void put(size_t q, const Element<Real> &value) const {
    store(twiddled && q > 0 ? times(value, twiddles[(2 * q) - 2], twiddles[(2 * q) - 1]) : value,
          first + (q * step));
  }
};

template <size_t R, class Real>
HWY_INLINE void prefetch_legs(const Elements<Real> &elements, size_t butterfly) {
  constexpr size_t size = element_size<std::remove_const_t<Real>>;
  if (elements.ahead != 0) {
    FERRY_UNROLL
    for (size_t p = 0; p < R; ++p) {
      prefetch<size>(elements.base, elements.offsets[(butterfly * R) + p] + elements.ahead);
    }
  }
  if (elements.run_ahead != 0) {
    prefetch<R * size>(elements.base, elements.run_ahead + (butterfly * R * size));
  }
}

template <size_t R, Packing packing, bool twiddled, class Real>
void first_pass(const Source<Real> &given, Real *work, size_t m, const Real *twiddles) {
  const Source<Real> source = given;
  const ptrdiff_t *offsets = source.offsets;
  for (size_t j = 0; j < m; ++j, offsets += R, work += element_size<Real>) {
    prefetch_legs<R>(source, j);
    butterfly<R, true>(FromTable<packing, Real>{source.base, offsets},
                       ToWork<twiddled, Real>{work, m * element_size<Real>, twiddles});
    if constexpr (twiddled) twiddles += 2 * (R - 1);
  }
}

template <size_t R, class Real>
void middle_pass(Real *work, size_t blocks, size_t m, const Real *twiddles, bool by_block) {
  const size_t step = m * element_size<Real>;
  const size_t along_j = by_block ? 0 : 2 * (R - 1);
  for (size_t block = 0; block < blocks; ++block, work += R * step) {
    for (size_t j = 0; j < m; ++j) {
      Real *const legs = work + (j * element_size<Real>);
      butterfly<R, false>(FromWork<Real>{legs, step},
                          ToWork<true, Real>{legs, step, twiddles + (along_j * j)});
    }
    twiddles += (2 * (R - 1)) - along_j;
  }
}

template <size_t R, Packing packing, class Real>
void last_pass(const Real *work, const Sink<Real> &given, size_t blocks) {
  const Sink<Real> sink = given;
  const ptrdiff_t *offsets = sink.offsets;
  for (size_t block = 0; block < blocks; ++block, offsets += R, work += R * element_size<Real>) {
    prefetch_legs<R>(sink, block);
    butterfly<R, true>(FromWork<Real>{work, element_size<Real>},
                       ToTable<packing, Real>{sink.base, offsets});
  }
}

template <class Real>
void multiply(Real *elements, const Real *factors, size_t count) {
  for (size_t j = 0; j < count; ++j, elements += element_size<Real>) {
    store(times(load(elements), factors[2 * j], factors[(2 * j) + 1]), elements);
  }
}

template <class Real>
void fold_real(Real *elements, const Real *factors, size_t m, Real weight) {
  using E = Element<Real>;
  for (size_t k = 0; k <= m / 2; ++k) {
    Real *const low = elements + (k * element_size<Real>);
    Real *const high = elements + ((m - k) * element_size<Real>);
    const E a = load<interleaved>(low);
    const E b = load<interleaved>(high);
    const E even = scaled(weight, E{hn::Add(a.re, b.re), hn::Sub(a.im, b.im)});
    const E odd =
        times(E{hn::Sub(a.re, b.re), hn::Add(a.im, b.im)}, factors[2 * k], factors[(2 * k) + 1]);
    store<interleaved>(E{hn::Sub(even.re, odd.re), hn::Sub(odd.im, even.im)}, high);
    store<interleaved>(add(even, odd), low);
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
