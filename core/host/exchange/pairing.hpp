// Which pairs a call of exact exchange has, and their order. That fixes the order of every sum.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ferry/operators.h"
#include "host/exchange/pair.hpp"
#include "host/team.hpp"

namespace ferry::host {

// A band or an orbital. Steps lead to a spinor's second component, and count reals.
template <class Real>
struct State {
  const Real *values;
  Real *sums;  // null for an orbital that gets none
  int64_t values_step;
  int64_t sums_step;
  double weight;
  // Two real orbitals are balanced in one transform by this power of two.
  int exponent = 0;
};

// A step has a few bands, each with the same orbitals in `width` pairs.
struct Seating {
  int64_t bands;
  int64_t width;
};

// Every band of one set with every orbital of another. None of the orbitals has a weight of 0.
template <class Real>
struct Sweep {
  enum Form : uint8_t {
    one_way,
    mutual,
    with_itself  // mutual, and the two sets are one, so half of the pairs are left out
  };

  Form form;
  std::vector<State<Real>> bands;
  std::vector<State<Real>> orbitals;
  Real keep;
  int64_t components;

  // Calls step(old, fresh) until each pair has been fresh in one step and old in the next. The
  // share of the bands must be all of them, unless the sweep is one way.
  using Pairs = std::span<const Pair<Real>>;
  void for_each_step(Share share, bool is_real, const Seating &seating,
                     const std::function<void(Pairs, Pairs)> &step) const;
};

// A state of weight 0 gives nothing, so it is in no mutual sweep. It gets its sums in one that goes
// one way. `reals` is the number in a point.
template <class Real>
std::vector<Sweep<Real>> sweeps_of(const ferry_exchange_args &args, int64_t reals);

}  // namespace ferry::host
