// The passes and the folds that read or write lines where they lie, so that nothing copies those
// into lanes. kernels.hpp gives the formula of each.
#if defined(FERRY_APART_PASSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_APART_PASSES_INL
#undef FERRY_APART_PASSES_INL
#else
#define FERRY_APART_PASSES_INL
#endif

#include <algorithm>

#include "host/simd/passes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

// One complex value from each line, side by side.
template <class D, class Real>
HWY_INLINE hn::Vec<D> load_values(D d, const Real *const *lines, ptrdiff_t at) {
  if constexpr (hn::MaxLanes(D{}) <= 2) {
    return hn::LoadU(d, lines[0] + at);
  } else {
    const hn::Half<D> half;
    return Combine(d, load_values(half, lines + (hn::MaxLanes(d) / 4), at),
                   load_values(half, lines, at));
  }
}

template <class D, class Real>
HWY_INLINE void store_values(const hn::Vec<D> &values, D d, Real *const *lines, ptrdiff_t at) {
  if constexpr (hn::MaxLanes(D{}) <= 2) {
    hn::StoreU(values, d, lines[0] + at);
  } else {
    const hn::Half<D> half;
    store_values(LowerHalf(half, values), half, lines, at);
    store_values(UpperHalf(half, values), half, lines + (hn::MaxLanes(d) / 4), at);
  }
}

// A copy of the lines' addresses, which can stay in registers.
template <class Number>
class LinesAt {
 public:
  using Real = std::remove_const_t<Number>;

  HWY_INLINE explicit LinesAt(const Apart<Number> &given) : upcoming_(given.upcoming) {
    std::copy_n(given.lines, lanes<Real>, lines_.begin());
  }

  [[nodiscard]] HWY_INLINE Element<Real> get(ptrdiff_t at) const {
    return repack(get_interleaved(at));
  }
  HWY_INLINE void put(ptrdiff_t at, const Element<Real> &element) const {
    put_interleaved(at, repack(element));
  }

  [[nodiscard]] HWY_INLINE Element<Real> get_interleaved(ptrdiff_t at) const {
    return {load_values(Tag<Real>{}, lines_.data(), at),
            load_values(Tag<Real>{}, &lines_[lanes<Real> / 2], at + second)};
  }

  HWY_INLINE void put_interleaved(ptrdiff_t at, const Element<Real> &values) const {
    store_values(values.re, Tag<Real>{}, lines_.data(), at);
    store_values(values.im, Tag<Real>{}, &lines_[lanes<Real> / 2], at + second);
  }

  template <size_t elements>
  HWY_INLINE void prefetch_next() {
    if (upcoming_ == 0) return;
    constexpr size_t bytes = elements * element_size<Real> * sizeof(Real);
    FERRY_UNROLL
    for (size_t line = 0; line < bytes; line += cache_line) prefetch_line(upcoming_ + line);
    upcoming_ += bytes;
  }

 private:
  // With one lane, an element's second vector is the imaginary part of the same line.
  static constexpr ptrdiff_t second = lanes<Real> == 1 ? 1 : 0;
  std::array<Number *, lanes<Real>> lines_{};
  uintptr_t upcoming_;
};

template <class Real>
struct FromLines {
  using Number = Real;
  const LinesAt<const Real> &lines;
  const ptrdiff_t *offsets;
  [[nodiscard]] HWY_INLINE Element<Real> get(size_t p) const { return lines.get(offsets[p]); }
};

template <class Real>
struct ToLines {
  const LinesAt<Real> &lines;
  const ptrdiff_t *offsets;
  HWY_INLINE void put(size_t q, const Element<Real> &value) const { lines.put(offsets[q], value); }
};

template <size_t R, bool twiddled, class Real>
void first_pass_apart(const Apart<const Real> &source, Real *work, size_t m, const Real *twiddles) {
  LinesAt<const Real> lines(source);
  const ptrdiff_t *offsets = source.offsets;
  for (size_t j = 0; j < m; ++j, offsets += R, work += element_size<Real>) {
    lines.template prefetch_next<R>();
    butterfly<R, false>(FromLines<Real>{lines, offsets},
                        ToWork<twiddled, Real>{work, m * element_size<Real>, twiddles});
    if constexpr (twiddled) twiddles += 2 * (R - 1);
  }
}

template <size_t R, class Real>
void last_pass_apart(const Real *work, const Apart<Real> &sink, size_t blocks) {
  LinesAt<Real> lines(sink);
  const ptrdiff_t *offsets = sink.offsets;
  for (size_t block = 0; block < blocks; ++block, offsets += R, work += R * element_size<Real>) {
    lines.template prefetch_next<R>();
    butterfly<R, true>(FromWork<Real>{work, element_size<Real>}, ToLines<Real>{lines, offsets});
  }
}

template <class Real>
void pack(const Apart<const Real> &source, ptrdiff_t stride, Real *elements, size_t count) {
  LinesAt<const Real> lines(source);
  ptrdiff_t at = 0;
  for (size_t j = 0; j < count; ++j, at += stride, elements += element_size<Real>) {
    lines.template prefetch_next<1>();
    store(lines.get_interleaved(at), elements);
  }
}

template <class Real>
void unpack(const Real *elements, const Apart<Real> &sink, ptrdiff_t stride, size_t count) {
  LinesAt<Real> lines(sink);
  ptrdiff_t at = 0;
  for (size_t j = 0; j < count; ++j, at += stride, elements += element_size<Real>) {
    lines.template prefetch_next<1>();
    lines.put_interleaved(at, load(elements));
  }
}

template <class Real>
HWY_INLINE Element<Real> in_every_lane(const Real *value) {
  return {broadcast<Real>(value[0]), broadcast<Real>(value[1])};
}

// Gives y[k], and then y[m-k].
template <class Real>
HWY_INLINE std::array<Element<Real>, 2> folded(const Element<Real> &a, const Element<Real> &b,
                                               const Element<Real> &factor, Real weight) {
  using E = Element<Real>;
  const E even = scaled(weight, E{hn::Add(a.re, b.re), hn::Sub(a.im, b.im)});
  const E odd = times(E{hn::Sub(a.re, b.re), hn::Add(a.im, b.im)}, factor);
  return {add(even, odd), E{hn::Sub(even.re, odd.re), hn::Sub(odd.im, even.im)}};
}

template <class Real>
void fold_forward(const Real *elements, const Real *factors, size_t m, const Apart<Real> &sink,
                  ptrdiff_t stride) {
  LinesAt<Real> lines(sink);
  ptrdiff_t low = 0;
  auto high = static_cast<ptrdiff_t>(m) * stride;
  for (size_t k = 0; k <= m / 2; ++k, low += stride, high -= stride) {
    lines.template prefetch_next<2>();
    const auto x =
        folded<Real>(load<interleaved>(elements + (k * element_size<Real>)),
                     load<interleaved>(elements + ((k == 0 ? 0 : m - k) * element_size<Real>)),
                     in_every_lane(factors + (2 * k)), 0.5);
    lines.put(high, x[1]);
    lines.put(low, x[0]);
  }
}

template <class Real>
void fold_backward(const Apart<const Real> &source, ptrdiff_t stride, const Real *factors, size_t m,
                   Real *elements) {
  LinesAt<const Real> lines(source);
  ptrdiff_t low = 0;
  auto high = static_cast<ptrdiff_t>(m) * stride;
  const Vector<Real> zero = broadcast<Real>(0);
  store<interleaved>(folded<Real>({lines.get(low).re, zero}, {lines.get(high).re, zero},
                                  in_every_lane(factors), 1)[0],
                     elements);
  for (size_t k = 1; k <= m / 2; ++k) {
    lines.template prefetch_next<2>();
    const auto x = folded<Real>(lines.get(low += stride), lines.get(high -= stride),
                                in_every_lane(factors + (2 * k)), 1);
    store<interleaved>(x[1], elements + ((m - k) * element_size<Real>));
    store<interleaved>(x[0], elements + (k * element_size<Real>));
  }
}

template <class Real>
HWY_INLINE Element<Real> reversed(const Element<Real> &a) {
  return {hn::Reverse(Tag<Real>{}, a.re), hn::Reverse(Tag<Real>{}, a.im)};
}

template <class Real>
void fold_along(const Real *x, const Real *factors, size_t m, Real weight, size_t begin, size_t end,
                Real *y) {
  for (size_t k = begin; k < end; k += lanes<Real>) {
    const size_t mirror = 2 * (m - k + 1 - lanes<Real>);
    const auto both =
        folded<Real>(load<interleaved>(x + (2 * k)), reversed(load<interleaved>(x + mirror)),
                     load<interleaved>(factors + (2 * k)), weight);
    store<interleaved>(reversed(both[1]), y + mirror);
    store<interleaved>(both[0], y + (2 * k));
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
