// The DFT of an odd length n by its defining sums. Inputs p and n - p share their cosines, and
// their sines differ in sign. With s = x[p] + x[n-p], d = x[p] - x[n-p] and w = exp(-2 pi i p q /
// n),
//
//   y[q], y[n-q] = x[0] + sum of s Re w  +-  i sum of d Im w,  over p from 1 to n/2.
//
// That is a product of matrices, which keeps the multiply-add units busy.
#if defined(FERRY_PRIME_PASS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_PRIME_PASS_INL
#undef FERRY_PRIME_PASS_INL
#else
#define FERRY_PRIME_PASS_INL
#endif

#include "host/simd/butterfly-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

// Each pair of outputs takes four registers.
constexpr size_t prime_outputs = vector_registers / 8;

template <class Real>
HWY_INLINE Element<Real> load_slot(const Source<Real> &source, size_t slot) {
  const Element<Real> value = load(source.base + source.offsets[slot]);
  return source.packing == interleaved ? repack(value) : value;
}

template <class Real>
HWY_INLINE void store_slot(const Element<Real> &value, const Sink<Real> &sink, size_t slot) {
  store(sink.packing == interleaved ? repack(value) : value, sink.base + sink.offsets[slot]);
}

// Gives the outputs from q on, and their mirrors.
template <size_t count, class Real>
HWY_INLINE void sum_outputs(const Real *work, size_t n, size_t q, const Real *roots,
                            const Sink<Real> &sink) {
  if constexpr (count > 1) {
    if (q + count > (n / 2) + 1) return sum_outputs<count - 1>(work, n, q, roots, sink);
  }
  Legs<count, Real> even{};
  Legs<count, Real> odd{};
  FERRY_UNROLL
  for (size_t i = 0; i < count; ++i) {
    even[i] = load(work);
    odd[i] = {broadcast<Real>(0), broadcast<Real>(0)};
  }
  const Real *low = work + element_size<Real>;
  const Real *high = work + ((n - 1) * element_size<Real>);
  for (; low < high; low += element_size<Real>, high -= element_size<Real>) {
    const Element<Real> sum = load(low);
    const Element<Real> difference = load(high);
    FERRY_UNROLL
    for (size_t i = 0; i < count; ++i, roots += 2) {
      even[i] = scaled_add(roots[0], sum, even[i]);
      odd[i] = scaled_add(roots[1], difference, odd[i]);
    }
  }
  FERRY_UNROLL
  for (size_t i = 0; i < count; ++i) {
    store_slot(add_i(even[i], odd[i]), sink, q + i);
    store_slot(subtract_i(even[i], odd[i]), sink, n - q - i);
  }
}

template <class Real>
void prime_pass(const Source<Real> &from, const Sink<Real> &to, size_t blocks, size_t n,
                const Real *roots, Real *work) {
  Source<Real> source = from;
  Sink<Real> sink = to;
  const size_t half = n / 2;
  for (size_t block = 0; block < blocks; ++block, source.offsets += n, sink.offsets += n) {
    Element<Real> total = load_slot(source, 0);
    store(total, work);
    for (size_t p = 1; p <= half; ++p) {
      const Element<Real> low = load_slot(source, p);
      const Element<Real> high = load_slot(source, n - p);
      store(add(low, high), work + (p * element_size<Real>));
      store(subtract(low, high), work + ((n - p) * element_size<Real>));
      total = add(total, add(low, high));
    }
    store_slot(total, sink, 0);
    for (size_t q = 1; q <= half; q += prime_outputs) {
      sum_outputs<prime_outputs>(work, n, q, roots + (2 * (q - 1) * half), sink);
    }
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
