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

// Elements at offsets from one base. The compiler is not told how the bases of an element's two
// vectors relate, so each access adds the offset itself, and no instruction is spent on the sum.
template <class Number>
struct Indexed {
  using Real = std::remove_const_t<Number>;

  // NOLINTNEXTLINE(*-explicit-*): it stands for the pointer
  HWY_INLINE Indexed(Number *base) : first(base), second(base + lanes<Real>) {
    asm("" : "+r"(second));
  }

  template <Packing packing = split>
  [[nodiscard]] HWY_INLINE Element<Real> get(ptrdiff_t at) const {
    const Element<Real> a{hn::LoadU(Tag<Real>{}, first + at), hn::LoadU(Tag<Real>{}, second + at)};
    return packing == split ? a : repack(a);
  }

  template <Packing packing = split>
  HWY_INLINE void put(ptrdiff_t at, const Element<Real> &element) const {
    const Element<Real> a = packing == split ? element : repack(element);
    hn::StoreU(a.re, Tag<Real>{}, first + at);
    hn::StoreU(a.im, Tag<Real>{}, second + at);
  }

  Number *first;
  Number *second;
};

template <Packing packing, class Real>
struct FromTable {
  using Number = Real;
  Indexed<const Real> elements;
  const ptrdiff_t *offsets;
  [[nodiscard]] HWY_INLINE Element<Real> get(size_t p) const {
    return elements.template get<packing>(offsets[p]);
  }
};

template <Packing packing, class Real>
struct ToTable {
  Indexed<Real> elements;
  const ptrdiff_t *offsets;
  HWY_INLINE void put(size_t q, const Element<Real> &value) const {
    elements.template put<packing>(offsets[q], value);
  }
};

// The compiler drops the work that only the middle legs need.
template <size_t R, class Real>
struct ToHollow : ToTable<split, Real> {
  HWY_INLINE void put(size_t q, const Element<Real> &value) const {
    if (4 * q < R || 4 * (q + 1) > 3 * R) ToTable<split, Real>::put(q, value);
  }
};

// GCC would load a leg again for each use, and with AVX-512 the loads are what limits a pass. So
// each is held in registers, unless there are too many. The tests' stand-in for Highway has none.
template <class Real, bool holds = true>
struct FromWork {
  using Number = Real;
  const Real *first;
  size_t step;
  [[nodiscard]] HWY_INLINE Element<Real> get(size_t p) const {
    Element<Real> leg = load(first + (p * step));
#if HWY_TARGET == HWY_AVX3 && defined(HWY_ATTR)
    if constexpr (holds) asm("" : "+v"(leg.re.raw), "+v"(leg.im.raw));
#endif
    return leg;
  }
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
HWY_INLINE void prefetch_legs(const Elements<Real> &elements, const ptrdiff_t *offsets) {
  if (elements.ahead == 0) return;
  FERRY_UNROLL
  for (size_t p = 0; p < R; ++p) {
    prefetch<element_size<std::remove_const_t<Real>>, !std::is_const_v<Real>>(
        elements.base, offsets[p] + elements.ahead);
  }
}

// One pass's share of what is upcoming, a butterfly's at a time.
template <size_t R, class Real>
class Prefetcher {
 public:
  HWY_INLINE Prefetcher(Upcoming &upcoming, size_t butterflies)
      : next_(upcoming.next), step_(R * upcoming.pace) {
    upcoming.next += butterflies * step_;
  }

  HWY_INLINE void advance() {
    FERRY_UNROLL
    for (size_t line = 0; line < longest_step; line += cache_line) {
      if (line >= step_) break;
      prefetch_line(next_ + line);
    }
    next_ += step_;
  }

 private:
  static constexpr size_t longest_step = R * element_size<Real> / 2 * sizeof(Real);
  uintptr_t next_;
  size_t step_;
};

template <size_t R, Packing packing, bool twiddled, class Real>
void first_pass(const Source<Real> &given, Real *work, size_t m, const Real *twiddles,
                Upcoming &upcoming) {
  const Source<Real> source = given;
  Prefetcher<R, Real> prefetcher(upcoming, m);
  const ptrdiff_t *offsets = source.offsets;
  for (size_t j = 0; j < m; ++j, offsets += R, work += element_size<Real>) {
    prefetcher.advance();
    prefetch_legs<R>(source, offsets);
    butterfly<R, true>(FromTable<packing, Real>{source.base, offsets},
                       ToWork<twiddled, Real>{work, m * element_size<Real>, twiddles});
    if constexpr (twiddled) twiddles += 2 * (R - 1);
  }
}

template <size_t R, class Real>
void middle_pass(Real *work, size_t blocks, size_t m, const Real *twiddles, bool by_block,
                 Upcoming &upcoming) {
  const size_t step = m * element_size<Real>;
  const size_t along_j = by_block ? 0 : 2 * (R - 1);
  Prefetcher<R, Real> prefetcher(upcoming, blocks * m);
  for (size_t block = 0; block < blocks; ++block, work += R * step) {
    // The twiddles of j = 0 are all 1.
    if (!by_block) {
      prefetcher.advance();
      butterfly<R, false>(FromWork<Real>{work, step}, ToWork<false, Real>{work, step, nullptr});
    }
    for (size_t j = by_block ? 0 : 1; j < m; ++j) {
      Real *const legs = work + (j * element_size<Real>);
      prefetcher.advance();
      butterfly<R, false>(FromWork<Real>{legs, step},
                          ToWork<true, Real>{legs, step, twiddles + (along_j * j)});
    }
    twiddles += (2 * (R - 1)) - along_j;
  }
}

template <size_t R, Packing packing, class Real>
void last_pass(const Real *work, const Sink<Real> &given, size_t blocks, Upcoming &upcoming) {
  const Sink<Real> sink = given;
  Prefetcher<R, Real> prefetcher(upcoming, blocks);
  const ptrdiff_t *offsets = sink.offsets;
  for (size_t block = 0; block < blocks; ++block, offsets += R, work += R * element_size<Real>) {
    prefetcher.advance();
    prefetch_legs<R>(sink, offsets);
    butterfly<R, true>(FromWork<Real>{work, element_size<Real>},
                       ToTable<packing, Real>{sink.base, offsets});
  }
}

// Index n/4 is a middle leg of the first butterfly, so a hollow pass does that one in full.
template <size_t R, class Real>
void first_pass_hollow(const Source<Real> &given, Real *work, size_t m, const Real *twiddles,
                       Upcoming &upcoming) {
  const Source<Real> source = given;
  const size_t step = m * element_size<Real>;
  Prefetcher<R, Real> prefetcher(upcoming, m);
  const ptrdiff_t *offsets = source.offsets;
  prefetcher.advance();
  prefetch_legs<R>(source, offsets);
  butterfly<R, true>(FromTable<split, Real>{source.base, offsets},
                     ToWork<false, Real>{work, step, nullptr});
  for (size_t j = 1; j < m; ++j) {
    offsets += R, work += element_size<Real>, twiddles += 2 * (R - 1);
    prefetcher.advance();
    prefetch_legs<R>(source, offsets);
    butterfly<R, true>(Hollow<FromTable<split, Real>>{{source.base, offsets}},
                       ToWork<true, Real>{work, step, twiddles});
  }
}

// Serves the way back too, where the legs lie `count` elements apart.
template <size_t R, bool is_back, class Real>
void last_pass_hollow(const Real *work, const Sink<Real> &given, size_t count, Upcoming &upcoming) {
  const Sink<Real> sink = given;
  const size_t step = (is_back ? count : 1) * element_size<Real>;
  Prefetcher<R, Real> prefetcher(upcoming, count);
  const ptrdiff_t *offsets = sink.offsets;
  prefetcher.advance();
  if (!is_back) prefetch_legs<R>(sink, offsets);
  butterfly<R, true>(FromWork<Real>{work, step}, ToTable<split, Real>{sink.base, offsets});
  for (size_t j = 1; j < count; ++j) {
    offsets += R, work += (is_back ? 1 : R) * element_size<Real>;
    prefetcher.advance();
    if (!is_back) prefetch_legs<R>(sink, offsets);
    butterfly<R, true>(FromWork<Real>{work, step}, ToHollow<R, Real>{{sink.base, offsets}});
  }
}

template <class Real>
void multiply(Real *elements, const Real *factors, size_t count) {
  for (size_t j = 0; j < count; ++j, elements += element_size<Real>) {
    store(times(load(elements), factors[2 * j], factors[(2 * j) + 1]), elements);
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
