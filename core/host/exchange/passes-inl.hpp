// The passes of exchange/kernels.hpp. Highway includes this once per instruction set.
#if defined(FERRY_PAIR_PASSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FERRY_PAIR_PASSES_INL
#undef FERRY_PAIR_PASSES_INL
#else
#define FERRY_PAIR_PASSES_INL
#endif

#include "host/exchange/kernels.hpp"
#include "host/simd/passes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ferry::host::HWY_NAMESPACE {

template <class Real>
HWY_INLINE Vector<Real> load_reals(const Real *from) {
  return hn::LoadU(Tag<Real>{}, from);
}

// W complex values of a grid.
template <class Real>
HWY_INLINE Element<Real> load_values(const Real *grid, ptrdiff_t at) {
  return Indexed(grid).template get<interleaved>(at);
}

// conj(a) b
template <class Real>
HWY_INLINE Element<Real> conjugate_times(const Element<Real> &a, const Element<Real> &b) {
  return {hn::MulAdd(a.im, b.im, hn::Mul(a.re, b.re)),
          hn::NegMulAdd(a.im, b.re, hn::Mul(a.re, b.im))};
}

template <class Real>
HWY_INLINE PairGrids<Real> moved(const PairGrids<Real> &grids, size_t by, bool is_mutual) {
  PairGrids<Real> to{
      grids.band + by, grids.band_sums + by, {grids.orbitals[0] + by, grids.orbitals[1] + by}, {}};
  if (is_mutual) to.orbital_sums = {grids.orbital_sums[0] + by, grids.orbital_sums[1] + by};
  return to;
}

// One butterfly's share of a strip's upcoming lines.
template <size_t R, class Real>
HWY_INLINE void prefetch_lines(GridStrip &strip) {
  FERRY_UNROLL
  for (size_t bytes = 0; bytes < R * lanes<Real> * sizeof(Real); bytes += cache_line)
    prefetch_line(strip.upcoming + *strip.lines++);
}

template <bool is_real, size_t components, class Real>
struct FromDensity {
  using Number = Real;
  const std::array<PairGrids<Real>, 2> &grids;
  const Element<Real> &balance;
  const ptrdiff_t *offsets;

  [[nodiscard]] HWY_INLINE Element<Real> get(size_t p) const {
    const Element<Real> up = of(grids[0], offsets[p]);
    return components == 1 ? up : add(up, of(grids[1], offsets[p]));
  }

  [[nodiscard]] HWY_INLINE Element<Real> of(const PairGrids<Real> &part, ptrdiff_t at) const {
    if constexpr (is_real) {
      const Vector<Real> band = load_reals(part.band + at);
      return {hn::Mul(band, hn::Mul(balance.re, load_reals(part.orbitals[0] + at))),
              hn::Mul(band, hn::Mul(balance.im, load_reals(part.orbitals[1] + at)))};
    } else {
      return conjugate_times(load_values(part.orbitals[0], at), load_values(part.band, at));
    }
  }
};

template <size_t R, bool is_real, bool twiddled, size_t components, class Real>
void density_pass(const Pair<Real> &pair, const GridStrip &given, Real *work, size_t m,
                  const Real *twiddles) {
  GridStrip strip = given;
  const std::array grids{moved(pair.components[0], strip.start, false),
                         moved(pair.components[components - 1], strip.start, false)};
  const Element<Real> balance{broadcast<Real>(pair.balance[0]), broadcast<Real>(pair.balance[1])};
  for (size_t j = 0; j < m; ++j, strip.offsets += R, work += element_size<Real>) {
    prefetch_lines<R, Real>(strip);
    butterfly<R, false>(FromDensity<is_real, components, Real>{grids, balance, strip.offsets},
                        ToWork<twiddled, Real>{work, m * element_size<Real>, twiddles});
    if constexpr (twiddled) twiddles += 2 * (R - 1);
  }
}

// A weight for each of the two vectors that a slot adds, with zeros in the shared columns.
template <bool is_real, class Real>
HWY_INLINE Element<Real> lane_weights(const std::array<Real, 2> &weights, size_t shared) {
  static constexpr auto steps = [] {
    std::array<Real, 2 * element_size<Real>> zeros_then_ones{};
    for (size_t i = element_size<Real>; i < zeros_then_ones.size(); ++i) zeros_then_ones[i] = 1;
    return zeros_then_ones;
  }();
  const Real *const mask = steps.data() + element_size<Real> - (is_real ? shared : 2 * shared);
  return {hn::Mul(load_reals(mask), broadcast<Real>(weights[0])),
          hn::Mul(load_reals(is_real ? mask : mask + lanes<Real>),
                  broadcast<Real>(weights[is_real ? 1 : 0]))};
}

template <bool is_real, bool is_mutual, class Real>
struct AddTerms {
  const PairGrids<Real> &grids;
  const Element<Real> &to_band;
  const Element<Real> &to_orbital;
  const ptrdiff_t *offsets;

  // Grids often lie a multiple of 4 KiB apart, and a load then waits for an earlier store at the
  // same point of another. So all of a point's loads come first.
  HWY_INLINE void put(size_t q, const Element<Real> &potential) const {
    is_real ? put_real(offsets[q], potential) : put_complex(offsets[q], potential);
  }

  HWY_INLINE void put_real(ptrdiff_t at, const Element<Real> &potential) const {
    const Element<Real> orbitals{load_reals(grids.orbitals[0] + at),
                                 load_reals(grids.orbitals[1] + at)};
    const Element<Real> terms = by_parts(potential, orbitals);
    const Vector<Real> sums = hn::MulAdd(
        to_band.im, terms.im, hn::MulAdd(to_band.re, terms.re, load_reals(grids.band_sums + at)));
    if constexpr (is_mutual) {
      const Vector<Real> band = load_reals(grids.band + at);
      const Element<Real> theirs = weighted_sum(
          to_orbital, by_parts(potential, {band, band}),
          {load_reals(grids.orbital_sums[0] + at), load_reals(grids.orbital_sums[1] + at)});
      // A lone orbital is its own second, with no weight.
      hn::StoreU(theirs.im, Tag<Real>{}, grids.orbital_sums[1] + at);
      hn::StoreU(theirs.re, Tag<Real>{}, grids.orbital_sums[0] + at);
    }
    hn::StoreU(sums, Tag<Real>{}, grids.band_sums + at);
  }

  HWY_INLINE void put_complex(ptrdiff_t at, const Element<Real> &potential) const {
    const Indexed band_sums(grids.band_sums);
    const Element<Real> terms = times(potential, load_values(grids.orbitals[0], at));
    const Element<Real> sums = weighted_sum(to_band, repack(terms), band_sums.get(at));
    if constexpr (is_mutual) {
      const Indexed orbital_sums(grids.orbital_sums[0]);
      const Element<Real> theirs = conjugate_times(potential, load_values(grids.band, at));
      orbital_sums.put(at, weighted_sum(to_orbital, repack(theirs), orbital_sums.get(at)));
    }
    band_sums.put(at, sums);
  }

  // These two treat an element as two vectors of reals.
  static HWY_INLINE Element<Real> by_parts(const Element<Real> &a, const Element<Real> &b) {
    return {hn::Mul(a.re, b.re), hn::Mul(a.im, b.im)};
  }

  static HWY_INLINE Element<Real> weighted_sum(const Element<Real> &weights,
                                               const Element<Real> &terms,
                                               const Element<Real> &sums) {
    return {hn::MulAdd(weights.re, terms.re, sums.re), hn::MulAdd(weights.im, terms.im, sums.im)};
  }
};

template <size_t R, bool is_real, bool is_mutual, class Real>
void terms_pass(const Real *work, const Pair<Real> &pair, size_t component, const GridStrip &given,
                size_t blocks) {
  GridStrip strip = given;
  const PairGrids<Real> grids = moved(pair.components[component], strip.start, is_mutual);
  const Element<Real> to_band = lane_weights<is_real>(pair.to_band, strip.shared);
  const Element<Real> to_orbital = lane_weights<is_real>(pair.to_orbital, strip.shared);
  for (size_t b = 0; b < blocks; ++b, strip.offsets += R, work += R * element_size<Real>) {
    prefetch_lines<R, Real>(strip);
    butterfly<R, true>(
        FromWork<Real>{work, element_size<Real>},
        AddTerms<is_real, is_mutual, Real>{grids, to_band, to_orbital, strip.offsets});
  }
}

}  // namespace ferry::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
