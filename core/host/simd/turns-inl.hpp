// Changing which axis runs along the lanes. kernels.hpp gives the layouts.
#if defined(FERRY_TURNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_TURNS_INL
#undef FERRY_TURNS_INL
#else
#define FERRY_TURNS_INL
#endif

#include <algorithm>
#include <utility>

#include "host/simd/element-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

template <class Real>
using Square = std::array<Vector<Real>, lanes<Real>>;

#if HWY_TARGET == HWY_AVX2
// Transposes four rows of four 64-bit values, `step` rows apart. ConcatEven takes longer here.
template <size_t step, class Real>
HWY_INLINE void transpose_four(Vector<Real> *v) {
  const Tag<double> wide;
  const Tag<Real> tag;
  const Element<double> top = repack<double>({hn::BitCast(wide, v[0]), hn::BitCast(wide, v[step])});
  const Element<double> bottom =
      repack<double>({hn::BitCast(wide, v[2 * step]), hn::BitCast(wide, v[3 * step])});
  v[0] = hn::BitCast(tag, hn::ConcatLowerLower(wide, bottom.re, top.re));
  v[step] = hn::BitCast(tag, hn::ConcatLowerLower(wide, bottom.im, top.im));
  v[2 * step] = hn::BitCast(tag, hn::ConcatUpperUpper(wide, bottom.re, top.re));
  v[3 * step] = hn::BitCast(tag, hn::ConcatUpperUpper(wide, bottom.im, top.im));
}
#endif

#if HWY_TARGET != HWY_SCALAR
// Each round rotates the bits of (row, lane) by one place. All of them, from 1, make a transpose.
template <size_t first_round, class Real>
HWY_INLINE Square<Real> rotated(Square<Real> v) {
  constexpr size_t half = lanes<Real> / 2;
  FERRY_UNROLL
  for (size_t round = first_round; round <= half; round *= 2) {
    Square<Real> next{};
    FERRY_UNROLL
    for (size_t i = 0; i < half; ++i) {
      next[i] = hn::ConcatEven(Tag<Real>{}, v[(2 * i) + 1], v[2 * i]);
      next[i + half] = hn::ConcatOdd(Tag<Real>{}, v[(2 * i) + 1], v[2 * i]);
    }
    FERRY_UNROLL
    for (size_t i = 0; i < 2 * half; ++i) v[i] = next[i];
  }
  return v;
}
#endif

template <class Real>
HWY_INLINE Square<Real> transposed(Square<Real> v) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (sizeof(Real) == 8) {
    transpose_four<1, Real>(v.data());
  } else {
    // First each block of two by two, and then the blocks.
    FERRY_UNROLL
    for (size_t i = 0; i < v.size(); i += 2) {
      const Element<Real> pair = repack<Real>({v[i], v[i + 1]});
      v[i] = pair.re;
      v[i + 1] = pair.im;
    }
    transpose_four<2, Real>(v.data());
    transpose_four<2, Real>(v.data() + 1);
  }
#elif HWY_TARGET != HWY_SCALAR
  v = rotated<1, Real>(v);
#endif
  return v;
}

// Element i, or the one that lane i of an interleaved load stands for.
template <Packing order, class Real>
constexpr size_t nth(size_t i) {
  return (order == interleaved ? value_in_lane(i, lanes<Real>) : i) * element_size<Real>;
}

template <Packing order = split, class Real>
HWY_INLINE Square<Real> load_square(const Real *from) {
  Square<Real> v{};
  FERRY_UNROLL
  for (size_t i = 0; i < lanes<Real>; ++i) v[i] = hn::Load(Tag<Real>{}, from + nth<order, Real>(i));
  return v;
}

// AVX-512 has one port for shuffles. Loading half vectors does the first round without it.
template <Packing order = split, class Real>
HWY_INLINE Square<Real> load_transposed(const Real *from) {
#if HWY_TARGET == HWY_AVX3
  constexpr size_t half = lanes<Real> / 2;
  const hn::Half<Tag<Real>> narrow;
  Square<Real> v{};
  FERRY_UNROLL
  for (size_t i = 0; i < lanes<Real>; ++i) {
    const Real *const part = from + (i / half * half);
    v[i] =
        hn::Combine(Tag<Real>{}, hn::LoadU(narrow, part + nth<order, Real>((2 * (i % half)) + 1)),
                    hn::LoadU(narrow, part + nth<order, Real>(2 * (i % half))));
  }
  v = rotated<2, Real>(v);
  Square<Real> columns{};
  FERRY_UNROLL
  for (size_t i = 0; i < lanes<Real>; ++i) columns[value_in_lane(i, lanes<Real>)] = v[i];
  return columns;
#else
  return transposed<Real>(load_square<order>(from));
#endif
}

template <Packing order = split, class Real>
HWY_INLINE void store_square(const Square<Real> &v, Real *to) {
  FERRY_UNROLL
  for (size_t i = 0; i < lanes<Real>; ++i) hn::Store(v[i], Tag<Real>{}, to + nth<order, Real>(i));
}

// a + sign b
template <int sign, class Real>
HWY_INLINE Square<Real> combine(Square<Real> a, const Square<Real> &b) {
  FERRY_UNROLL
  for (size_t i = 0; i < lanes<Real>; ++i)
    a[i] = sign > 0 ? hn::Add(a[i], b[i]) : hn::Sub(a[i], b[i]);
  return a;
}

// Reals in W elements.
template <class Real>
constexpr size_t square_size = lanes<Real> * element_size<Real>;

template <Packing order, class Real>
void turn_complex(const Real *strip, Real *blocks, size_t count, size_t block_stride) {
  constexpr size_t im = lanes<Real>;
  for (size_t b = 0; b < count; ++b, strip += square_size<Real>, blocks += block_stride) {
    store_square<order>(load_transposed(strip), blocks);
    store_square<order>(load_transposed(strip + im), blocks + im);
  }
}

template <Packing order, class Real>
void unturn_complex(const Real *blocks, Real *strip, size_t count, size_t block_stride) {
  constexpr size_t im = lanes<Real>;
  for (size_t b = 0; b < count; ++b, strip += square_size<Real>, blocks += block_stride) {
    store_square(load_transposed<order>(blocks), strip);
    store_square(load_transposed<order>(blocks + im), strip + im);
  }
}

template <class Real>
void twist_and_turn(const Real *strip, const typename Kernels<Real>::Twist &twist, Real *blocks,
                    size_t count, size_t block_stride) {
  const Real *fine = twist.fine;
  const Real *coarse = twist.coarse;
  const Vector<Real> sign = broadcast<Real>(twist.sign);
  for (size_t b = 0; b < count; ++b, blocks += block_stride) {
    Square<Real> re{};
    Square<Real> im{};
    FERRY_UNROLL
    for (size_t i = 0; i < lanes<Real>; ++i) {
      const Element<Real> root = times(load(fine), coarse[0], coarse[1]);
      const Element<Real> row = times(load(strip), Element<Real>{root.re, hn::Mul(sign, root.im)});
      re[i] = row.re;
      im[i] = row.im;
      strip += element_size<Real>;
      fine += element_size<Real>;
      coarse += 2;
    }
    store_square<interleaved>(transposed<Real>(re), blocks);
    store_square<interleaved>(transposed<Real>(im), blocks + lanes<Real>);
  }
}

// 2A(k) = Z(k) + conj Z(-k), and 2B(k) = -i (Z(k) - conj Z(-k)).
template <class Real>
void turn_real(const Real *strip, Real *blocks, size_t count, size_t block_stride) {
  constexpr size_t im = lanes<Real>;
  constexpr size_t second = square_size<Real>;
  const size_t mirror = count * square_size<Real>;
  for (size_t b = 0; b < count; ++b, strip += square_size<Real>, blocks += block_stride) {
    const Square<Real> z_re = load_square(strip);
    const Square<Real> mirror_re = load_square(strip + mirror);
    store_square(transposed<Real>(combine<1, Real>(z_re, mirror_re)), blocks);
    store_square(transposed<Real>(combine<-1, Real>(mirror_re, z_re)), blocks + second + im);
    const Square<Real> z_im = load_square(strip + im);
    const Square<Real> mirror_im = load_square(strip + mirror + im);
    store_square(transposed<Real>(combine<-1, Real>(z_im, mirror_im)), blocks + im);
    store_square(transposed<Real>(combine<1, Real>(z_im, mirror_im)), blocks + second);
  }
}

// Z(k) = A(k) + i B(k), and Z(-k) = conj A(k) + i conj B(k).
template <class Real>
void unturn_real(const Real *blocks, Real *strip, size_t count, size_t block_stride) {
  constexpr size_t im = lanes<Real>;
  constexpr size_t second = square_size<Real>;
  const size_t mirror = count * square_size<Real>;
  for (size_t b = 0; b < count; ++b, strip += square_size<Real>, blocks += block_stride) {
    const Square<Real> a_re = load_transposed(blocks);
    const Square<Real> b_im = load_transposed(blocks + second + im);
    store_square(combine<-1, Real>(a_re, b_im), strip);
    store_square(combine<1, Real>(a_re, b_im), strip + mirror);
    const Square<Real> a_im = load_transposed(blocks + im);
    const Square<Real> b_re = load_transposed(blocks + second);
    store_square(combine<1, Real>(b_re, a_im), strip + im);
    store_square(combine<-1, Real>(b_re, a_im), strip + mirror + im);
  }
}

template <class Real>
void add_lanes(Real *HWY_RESTRICT terms, Real *HWY_RESTRICT sums, size_t count) {
  const Tag<Real> tag;
  size_t x = 0;
  for (; x + lanes<Real> <= count; x += lanes<Real>) {
    Square<Real> square{};
    FERRY_UNROLL
    for (size_t i = 0; i < lanes<Real>; ++i) {
      square[i] = hn::LoadU(tag, terms + ((x + i) * lanes<Real>));
      hn::StoreU(hn::Zero(tag), tag, terms + ((x + i) * lanes<Real>));
    }
    square = transposed<Real>(square);
    Vector<Real> sum = hn::LoadU(tag, sums + x);
    FERRY_UNROLL
    for (size_t i = 0; i < lanes<Real>; ++i) sum = hn::Add(sum, square[i]);
    hn::StoreU(sum, tag, sums + x);
  }
  for (size_t at = x * lanes<Real>; at < count * lanes<Real>; ++at)
    sums[at / lanes<Real>] += std::exchange(terms[at], Real{});
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
