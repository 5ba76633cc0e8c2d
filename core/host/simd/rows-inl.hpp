// Moving rows into the lanes and back. batch_kernels.hpp gives the layouts.
// A row's last piece overlaps the one before it, so nothing is read or written past its end.
#if defined(FERRY_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_ROWS_INL
#undef FERRY_ROWS_INL
#else
#define FERRY_ROWS_INL
#endif

#include <algorithm>

#include "host/simd/batch_kernels.hpp"
#include "host/simd/element-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

template <class Real>
constexpr size_t half_lanes = lanes<Real> / 2;
template <class Real>
using Piece = std::array<Vector<Real>, half_lanes<Real>>;

// Reads W/2 reals from row(i), for each i < W. Vector c has real c of row i in its lane i.
// Shuffles are scarcer than loads, so each vector is loaded as two halves from different rows. That
// does one round of a transpose.
template <class Real, class Row>
HWY_INLINE Piece<Real> turned_piece(const Row &row) {
  constexpr size_t half = half_lanes<Real>;
  const Tag<Real> tag;
  const hn::Half<Tag<Real>> half_tag;
  Piece<Real> v{};
#if HWY_TARGET == HWY_AVX2
  // Each half is transposed by itself, as shuffles across the halves take longer here.
  FERRY_UNROLL
  for (size_t i = 0; i < half; i += 2) {
    const Element<Real> pair = repack<Real>(
        {Combine(tag, hn::LoadU(half_tag, row(i + half)), hn::LoadU(half_tag, row(i))),
         Combine(tag, hn::LoadU(half_tag, row(i + half + 1)), hn::LoadU(half_tag, row(i + 1)))});
    v[i] = pair.re;
    v[i + 1] = pair.im;
  }
  FERRY_UNROLL
  for (size_t i = 0; i + 2 < half; ++i) {
    const Tag<double> wide;
    const Element<double> pair =
        repack<double>({hn::BitCast(wide, v[i]), hn::BitCast(wide, v[i + 2])});
    v[i] = hn::BitCast(tag, pair.re);
    v[i + 2] = hn::BitCast(tag, pair.im);
  }
#elif HWY_TARGET != HWY_SCALAR
  FERRY_UNROLL
  for (size_t i = 0; i < half; ++i) {
    v[i] = Combine(tag, hn::LoadU(half_tag, row((2 * i) + 1)), hn::LoadU(half_tag, row(2 * i)));
  }
  // Each round rotates the bits of (vector, lane) by one place.
  FERRY_UNROLL
  for (size_t round = 1; round < half; round *= 2) {
    Piece<Real> next{};
    FERRY_UNROLL
    for (size_t i = 0; i < half / 2; ++i) {
      next[i] = hn::ConcatEven(tag, v[(2 * i) + 1], v[2 * i]);
      next[i + (half / 2)] = hn::ConcatOdd(tag, v[(2 * i) + 1], v[2 * i]);
    }
    FERRY_UNROLL
    for (size_t i = 0; i < half; ++i) v[i] = next[i];
  }
#endif
  return v;
}

// The rows' addresses, which can stay in registers.
template <class Number>
HWY_INLINE auto starts_of(const RowsAt<Number> &rows) {
  std::array<Number *, lanes<std::remove_const_t<Number>>> starts{};
  FERRY_UNROLL
  for (size_t i = 0; i < starts.size(); ++i) starts[i] = rows.base + rows.offsets[i];
  return starts;
}

template <class Real>
void turn_rows(const RowsAt<const Real> &source, Real *vectors, const Turns &given) {
  const Turns turns = given;
  RowsAt<const Real> rows = source;
  for (size_t group = 0; group < turns.groups; ++group) {
    const auto starts = starts_of(rows);
    for (size_t next = 0; next < turns.length; next += half_lanes<Real>) {
      const size_t c = std::min(next, turns.length - half_lanes<Real>);
      const Piece<Real> piece = turned_piece<Real>([&](size_t i) { return starts[i] + c; });
      FERRY_UNROLL
      for (size_t i = 0; i < piece.size(); ++i) {
        hn::Store(piece[i], Tag<Real>{}, vectors + ((c + i) * turns.step));
      }
    }
    rows.offsets += turns.row_step;
    vectors += turns.group_step;
  }
}

// The rows have at least W reals.
template <class Real>
HWY_INLINE void unturn_long_rows(const Real *vectors, size_t step, const RowsAt<Real> &rows,
                                 size_t length) {
  const auto starts = starts_of(rows);
  for (size_t next = 0; next < length; next += lanes<Real>) {
    const size_t c = std::min(next, length - lanes<Real>);
    FERRY_UNROLL
    for (size_t first = 0; first < lanes<Real>; first += half_lanes<Real>) {
      const Piece<Real> piece =
          turned_piece<Real>([&](size_t i) { return vectors + ((c + i) * step) + first; });
      FERRY_UNROLL
      for (size_t i = 0; i < piece.size(); ++i) {
        hn::StoreU(piece[i], Tag<Real>{}, starts[first + i] + c);
      }
    }
  }
}

template <class Real>
HWY_INLINE void unturn_short_rows(const Real *vectors, size_t step, const RowsAt<Real> &rows,
                                  size_t length) {
  const hn::Half<Tag<Real>> tag;
  for (size_t first = 0; first < lanes<Real>; first += half_lanes<Real>) {
    const Piece<Real> piece =
        turned_piece<Real>([&](size_t i) { return vectors + (i * step) + first; });
    FERRY_UNROLL
    for (size_t i = 0; i < piece.size(); ++i) {
      std::array<Real, lanes<Real>> row{};
      hn::StoreU(piece[i], Tag<Real>{}, row.data());
      for (const size_t c : {size_t{0}, length - half_lanes<Real>}) {
        hn::StoreU(hn::LoadU(tag, &row[c]), tag, rows.base + rows.offsets[first + i] + c);
      }
    }
  }
}

template <class Real>
void unturn_rows(const Real *vectors, const RowsAt<Real> &sink, const Turns &given) {
  const Turns turns = given;
  RowsAt<Real> rows = sink;
  for (size_t group = 0; group < turns.groups; ++group) {
    turns.length < lanes<Real> ? unturn_short_rows(vectors, turns.step, rows, turns.length)
                               : unturn_long_rows(vectors, turns.step, rows, turns.length);
    rows.offsets += turns.row_step;
    vectors += turns.group_step;
  }
}

template <class Real>
void copy_rows(const Real *from, Real *to, const Rows &given) {
  const Rows rows = given;
  const hn::Half<Tag<Real>> tag;
  const auto last = static_cast<size_t>(rows.length) - half_lanes<Real>;
  for (int64_t row = 0; row < rows.count; ++row) {
    const Real *const source = from + (row * rows.input_pitch);
    Real *const sink = to + (row * rows.output_pitch);
    FERRY_UNROLL
    for (size_t piece = 0; piece < 4; ++piece) {
      const size_t c = std::min(piece * half_lanes<Real>, last);
      hn::StoreU(hn::LoadU(tag, source + c), tag, sink + c);
    }
  }
}

// 2A(k) = Z(k) + conj Z(-k), and 2B(k) = -i (Z(k) - conj Z(-k)).
template <class Real>
void separate(const Real *z, size_t n, size_t groups, Real *halves) {
  constexpr size_t size = element_size<Real>;
  const size_t count = (n / 2) + 1;
  for (; groups > 0; --groups, z += n * size, halves += 2 * count * size) {
    for (size_t k = 0; k < count; ++k) {
      const Element<Real> a = scaled(0.5, load(z + (k * size)));
      const Element<Real> b = scaled(0.5, load(z + ((k == 0 ? 0 : n - k) * size)));
      store<split, Real>({hn::Add(a.re, b.re), hn::Sub(a.im, b.im)}, halves + (k * size));
      store<split, Real>({hn::Add(a.im, b.im), hn::Sub(b.re, a.re)}, halves + ((count + k) * size));
    }
  }
}

// Z(k) = A(k) + i B(k), and Z(-k) = conj A(k) + i conj B(k).
template <class Real>
void join(const Real *halves, size_t n, size_t groups, Real *z) {
  constexpr size_t size = element_size<Real>;
  const size_t count = (n / 2) + 1;
  for (; groups > 0; --groups, z += n * size, halves += 2 * count * size) {
    for (size_t k = 0; k < count; ++k) {
      const Element<Real> a = load(halves + (k * size));
      const Element<Real> b = load(halves + ((count + k) * size));
      if (k == 0 || 2 * k == n) {
        store<split, Real>({a.re, b.re}, z + (k * size));
      } else {
        store(add_i(a, b), z + (k * size));
        store<split, Real>({hn::Add(a.re, b.im), hn::Sub(b.re, a.im)}, z + ((n - k) * size));
      }
    }
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
