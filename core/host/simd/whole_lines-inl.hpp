// Short lines, transformed by one butterfly. batch_kernels.hpp gives the formulas.
#if defined(FERRY_WHOLE_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_WHOLE_LINES_INL
#undef FERRY_WHOLE_LINES_INL
#else
#define FERRY_WHOLE_LINES_INL
#endif

#include "host/simd/apart_passes-inl.hpp"
#include "host/simd/batch_kernels.hpp"
#include "host/simd/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

template <class Qualified>
struct PackedAt {
  using Real = std::remove_const_t<Qualified>;
  using Number = Packed<Real>;
  Qualified *base;
  const ptrdiff_t *offsets;
  [[nodiscard]] HWY_INLINE Values<Real> get(size_t p) const {
    return {hn::LoadU(Tag<Real>{}, base + offsets[p])};
  }
  HWY_INLINE void put(size_t q, const Values<Real> &value) const {
    hn::StoreU(value.values, Tag<Real>{}, base + offsets[q]);
  }
};

template <size_t R, class Real>
void whole_lines(const Source<Real> &source, const Sink<Real> &sink, const Groups &given) {
  const Groups groups = given;
  PackedAt<const Real> from{source.base, source.offsets};
  PackedAt<Real> to{sink.base, sink.offsets};
  for (size_t group = 0; group < groups.count; ++group) {
    butterfly<R, false>(from, to);
    from.base += groups.from_step;
    to.base += groups.to_step;
  }
}

// W/2 rows, of which a packed element holds two reals each.
template <class Qualified>
class PackedRows {
 public:
  using Real = std::remove_const_t<Qualified>;
  using Number = Packed<Real>;

  HWY_INLINE PackedRows(const RowsAt<Qualified> &rows, size_t first,
                        const ptrdiff_t *order = nullptr)
      : order_(order) {
    FERRY_UNROLL
    for (size_t i = 0; i < starts_.size(); ++i) {
      Qualified *start = rows.base + rows.offsets[first + i];
      // GCC would fold the sum into each access, which takes it quadratic time.
      asm("" : "+r"(start));
      starts_[i] = start;
    }
  }

  [[nodiscard]] HWY_INLINE Vector<Real> load(ptrdiff_t at) const {
    return load_values(Tag<Real>{}, starts_.data(), at);
  }
  HWY_INLINE void store(const Vector<Real> &values, ptrdiff_t at) const {
    store_values(values, Tag<Real>{}, starts_.data(), at);
  }

  [[nodiscard]] HWY_INLINE Values<Real> get(size_t p) const { return {load(2 * p)}; }
  HWY_INLINE void put(size_t q, const Values<Real> &value) const { store(value.values, order_[q]); }

 private:
  std::array<Qualified *, lanes<Real> / 2> starts_{};
  const ptrdiff_t *order_;
};

template <size_t R, class Real>
void complex_rows(const RowsAt<const Real> &source, const RowsAt<Real> &sink, size_t count,
                  const ptrdiff_t *order) {
  const RowsAt<const Real> from = source;
  const RowsAt<Real> to = sink;
  for (size_t row = 0; row < count; row += lanes<Real> / 2) {
    butterfly<R, false>(PackedRows(from, row), PackedRows(to, row, order));
  }
}

// Real rows a and b as the line a + ib. Points come in pairs, and an odd row's last pair overlaps
// the one before it. The compiler loads a pair once for both its points.
template <size_t R, class Real>
struct FromRealRows {
  using Number = Packed<Real>;
  PackedRows<const Real> a;
  PackedRows<const Real> b;
  [[nodiscard]] HWY_INLINE Values<Real> get(size_t p) const {
    const size_t first = std::min(p - (p % 2), R - 2);
    const Element<Real> pair = repack<Real>({a.load(first), b.load(first)});
    return {p == first ? pair.re : pair.im};
  }
};

// 2A(k) = Z(k) + conj Z(-k), and 2B(k) = -i (Z(k) - conj Z(-k)).
template <size_t R, class Real>
void rows_from_real(const RowsAt<const Real> &source, const RowsAt<Real> &sink, size_t count,
                    const ptrdiff_t * /*order*/) {
  constexpr size_t half = lanes<Real> / 2;
  const RowsAt<const Real> from = source;
  const RowsAt<Real> to = sink;
  for (size_t row = 0; row < count; row += lanes<Real>) {
    Legs<R, Packed<Real>> z{};
    butterfly<R, false>(FromRealRows<R, Real>{{from, row}, {from, row + half}},
                        InRegisters<R, Packed<Real>>{z});
    const PackedRows a(to, row);
    const PackedRows b(to, row + half);
    FERRY_UNROLL
    for (size_t k = 0; k <= R / 2; ++k) {
      const Vector<Real> own = scaled(0.5, z[k]).values;
      const Vector<Real> mirror = z[(R - k) % R].values;
      a.store(hn::MulAdd(mirror, conjugating<Real>(0.5), own), 2 * k);
      const Values<Real> i_b{hn::NegMulAdd(mirror, conjugating<Real>(0.5), own)};
      b.store(hn::Mul(swapped(i_b), conjugating<Real>(1)), 2 * k);
    }
  }
}

// Z(k) = A(k) + i B(k), and Z(-k) = conj(A(k) - i B(k)). The forward butterfly takes Z(k) at -k.
template <size_t R, class Real>
struct FromHalfSpectra {
  using Number = Packed<Real>;
  PackedRows<const Real> a;
  PackedRows<const Real> b;
  [[nodiscard]] HWY_INLINE Values<Real> get(size_t p) const {
    if (2 * p % R == 0) return {repack<Real>({a.load(2 * p), b.load(2 * p)}).re};
    if (2 * p > R) return add_i(a.get(R - p), b.get(R - p));
    return {hn::Mul(subtract_i(a.get(p), b.get(p)).values, conjugating<Real>(1))};
  }
};

template <size_t R, class Real>
void rows_to_real(const RowsAt<const Real> &source, const RowsAt<Real> &sink, size_t count,
                  const ptrdiff_t * /*order*/) {
  constexpr size_t half = lanes<Real> / 2;
  const RowsAt<const Real> from = source;
  const RowsAt<Real> to = sink;
  for (size_t row = 0; row < count; row += lanes<Real>) {
    Legs<R, Packed<Real>> z{};
    butterfly<R, false>(FromHalfSpectra<R, Real>{{from, row}, {from, row + half}},
                        InRegisters<R, Packed<Real>>{z});
    const PackedRows a(to, row);
    const PackedRows b(to, row + half);
    FERRY_UNROLL
    for (size_t p = 0; p < R; p += 2) {
      const size_t first = std::min(p, R - 2);
      const Element<Real> pair = repack<Real>({z[first].values, z[first + 1].values});
      a.store(pair.re, first);
      b.store(pair.im, first);
    }
  }
}

// Both ways use the forward butterfly. So point x comes out of the first at -x, and frequency k out
// of the second at -k. The compiler drops the work that only the middle legs need.
template <size_t R, class Real>
struct HollowLine : PackedAt<Real> {
  static constexpr bool has(size_t k) { return 4 * k <= R || 4 * k >= 3 * R; }
  [[nodiscard]] HWY_INLINE Values<Real> get(size_t p) const {
    return has(p) ? PackedAt<Real>::get(p) : Values<Real>{broadcast<Real>(0)};
  }
  HWY_INLINE void put(size_t q, const Values<Real> &value) const {
    if (has(q)) PackedAt<Real>::put((R - q) % R, value);
  }
};

template <size_t R, class Real>
struct ToProducts {
  Legs<R, Packed<Real>> &products;
  const Real *factors;
  HWY_INLINE void put(size_t q, const Values<Real> &value) const {
    products[q] = scaled(factors[(R - q) % R], value);
  }
};

template <size_t R, class Real>
void whole_and_return(Real *lines, const Real *factors,
                      const typename BatchKernels<Real>::Returns &given) {
  const auto returns = given;
  for (size_t half = 0; half < 2 * returns.count; ++half) {
    Real *const line = lines + (half / 2 * returns.step) + (half % 2 * lanes<Real>);
    Legs<R, Packed<Real>> products{};
    butterfly<R, false>(HollowLine<R, Real>{{line, returns.from}},
                        ToProducts<R, Real>{products, factors + (half / 2 * returns.factor_step)});
    butterfly<R, false>(InRegisters<R, Packed<Real>>{products},
                        HollowLine<R, Real>{{line, returns.to}});
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
