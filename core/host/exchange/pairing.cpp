#include "host/exchange/pairing.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace ferry::host {
namespace {

// The bands that meet all the orbitals before the next ones start. On a small grid they stay in the
// last cache, however many the call has.
constexpr int64_t bands_together = 16;

template <class Visit>
void for_each_part(Share whole, int64_t size, const Visit &visit) {
  for (int64_t at = whole.begin; at < whole.end; at += size)
    visit(Share{at, std::min(at + size, whole.end)});
}

// A lone real orbital is its own second, with weights of 0.
template <class Real>
Pair<Real> make_pair(const State<Real> &band, std::span<const State<Real>> orbitals, bool is_mutual,
                     bool evens_up, int64_t components) {
  Pair<Real> pair{};
  pair.is_mutual = is_mutual;
  const std::array both{&orbitals.front(), &orbitals.back()};
  for (int64_t c = 0; c < components; ++c) {
    PairGrids<Real> &grids = pair.components[c];
    grids.band = band.values + (c * band.values_step);
    grids.band_sums = band.sums + (c * band.sums_step);
    for (size_t i = 0; i < both.size(); ++i) {
      grids.orbitals[i] = both[i]->values + (c * both[i]->values_step);
      if (is_mutual) grids.orbital_sums[i] = both[i]->sums + (c * both[i]->sums_step);
    }
  }
  constexpr int most = std::numeric_limits<Real>::max_exponent / 2;
  const int largest = std::max(both[0]->exponent, both[1]->exponent);
  for (size_t i = 0; i < orbitals.size(); ++i) {
    const int below = std::min(largest - orbitals[i].exponent, most);
    const double balance = std::ldexp(1.0, evens_up ? below : -below);
    pair.balance[i] = static_cast<Real>(balance);
    pair.to_band[i] = static_cast<Real>(orbitals[i].weight / balance);
    pair.to_orbital[i] = static_cast<Real>(band.weight / balance);
  }
  return pair;
}

}  // namespace

// One way, an orbital's term counts by its weight, so the lighter one is scaled down. Otherwise
// each orbital's own sums count, so the smaller one is scaled up.
template <class Real>
void Sweep<Real>::for_each_step(Share share, bool is_real, const Seating &seating,
                                const std::function<void(Pairs, Pairs)> &step) const {
  std::array<std::array<Pair<Real>, most_seats>, 2> lists;
  std::span old(lists[0].data(), 0);
  std::span fresh(lists[1].data(), 0);
  const auto advance = [&] {
    step(old, fresh);
    old = std::exchange(fresh, old.first(0));
  };
  const int64_t each = is_real ? 2 : 1;
  const int64_t count = std::ssize(orbitals);
  const auto seat = [&](int64_t i, int64_t j) {
    if (form == with_itself && j + each <= i) return;
    const bool is_mutual = form == mutual || (form == with_itself && i < j);
    fresh = {fresh.data(), fresh.size() + 1};
    Pair<Real> &pair = fresh.back();
    pair = make_pair(bands[i], std::span(orbitals).subspan(j, std::min(each, count - j)), is_mutual,
                     form != one_way, components);
    pair.keep_band = j == 0 ? keep : 1;
    pair.keep_orbitals = form == with_itself && is_mutual && i == 0 ? keep : 1;
    if (std::ssize(fresh) == seating.bands * seating.width) advance();
  };
  for_each_part(share, bands_together, [&](Share together) {
    for_each_part({0, count}, seating.width * each, [&](Share row) {
      for_each_part(together, seating.bands, [&](Share column) {
        for (int64_t j = row.begin; j < row.end; j += each) {
          for (int64_t i = column.begin; i < column.end; ++i) seat(i, j);
        }
      });
      if (!fresh.empty()) advance();
    });
  });
  if (!old.empty()) advance();
}

template <class Real>
std::vector<Sweep<Real>> sweeps_of(const ferry_exchange_args &args, int64_t reals) {
  const int64_t components = std::max(args.components, 1);
  // Those with a weight, and those without.
  const auto divide = [&](int64_t fields, const void *values, int64_t values_distance, void *sums,
                          int64_t sums_distance, const double *weights) {
    std::array<std::vector<State<Real>>, 2> states;
    for (int64_t field = 0; field < fields; field += components) {
      const double weight = weights != nullptr ? weights[field / components] : 1;
      states[weight != 0 ? 0 : 1].push_back(
          {.values = static_cast<const Real *>(values) + (field * values_distance * reals),
           .sums = sums != nullptr ? static_cast<Real *>(sums) + (field * sums_distance * reals)
                                   : nullptr,
           .values_step = values_distance * reals,
           .sums_step = sums_distance * reals,
           .weight = weight,
           .exponent = std::isnormal(weight) ? std::ilogb(weight) / 2 : 0});
    }
    return states;
  };
  const bool is_mutual = args.orbital_output != nullptr;
  const double *band_weights = is_mutual ? args.band_weights : nullptr;
  if (args.with_itself != 0) band_weights = args.weights;
  const auto [bands, light_bands] = divide(args.count, args.input, args.input_distance, args.output,
                                           args.output_distance, band_weights);
  const auto [orbitals, light_orbitals] =
      divide(args.orbital_count, args.orbitals, args.orbital_distance, args.orbital_output,
             args.orbital_output_distance, args.weights);
  const auto keep = static_cast<Real>(args.keep);
  using S = Sweep<Real>;
  if (args.with_itself != 0)
    return {{S::with_itself, bands, bands, keep, components},
            {S::one_way, light_bands, bands, keep, components}};
  if (!is_mutual) return {{S::one_way, bands, orbitals, keep, components}};
  return {{S::mutual, bands, orbitals, keep, components},
          {S::one_way, light_bands, orbitals, keep, components},
          {S::one_way, light_orbitals, bands, 1, components}};
}

template struct Sweep<float>;
template struct Sweep<double>;
template std::vector<Sweep<float>> sweeps_of(const ferry_exchange_args &, int64_t);
template std::vector<Sweep<double>> sweeps_of(const ferry_exchange_args &, int64_t);

}  // namespace ferry::host
