#include "host/pw/plane_operators.hpp"

#include <algorithm>

namespace ferry::host {
namespace {

template <class Real>
bool meets_in_registers(const PlaneStage<Real> &stage, int32_t kind) {
  return kind == FERRY_FACTOR_REAL && !stage.is_narrow() && stage.along_y().has_operator_passes();
}

// Calls visit(blocks, work) for each field of the band.
template <class Real, class Visit>
void for_each_field_of(const BandPlane<Real> &band, int32_t kind, const Visit &visit) {
  visit(band.blocks, band.work);
  if (kind == FERRY_FACTOR_SPINOR)
    visit(band.blocks + band.blocks_step, band.work + band.stage.work_size());
}

// An array that holds a strip's points. The next two functions give those from `first` on.
template <class Real>
struct Points {
  Real *data;
  int64_t pitch;
  int64_t step = 0;  // as in toolkit::Band
};

template <class Real>
Points<Real> in_values(const PlaneStage<Real> &stage, const Strip &strip, size_t first,
                       Real *work) {
  return {stage.values(work) + ((first - strip.start) * stage.shape().width()),
          static_cast<int64_t>(stage.kernels().element_size()),
          static_cast<int64_t>(stage.work_size())};
}

template <class Number>
Points<Number> in_plane(const PlaneShape &shape, size_t first, Number *plane, int64_t width,
                        int64_t step = 0) {
  return {plane != nullptr ? plane + (first * width) : nullptr, shape.allocated[0] * width, step};
}

template <class Real, class Input>
void run_rows(const PlaneStage<Real> &stage, int32_t operation, size_t points,
              const Points<Input> &input, const Points<Real> &output,
              const Points<const Real> &factor, Real keep, Real scale) {
  stage.kernels().pointwise[operation](
      {input.data, output.data, factor.data, input.step, output.step, factor.step, keep, scale},
      {static_cast<int64_t>(points), static_cast<int64_t>(stage.rows()), input.pitch, output.pitch,
       factor.pitch});
}

template <class Real>
void apply_to_values(const BandPlane<Real> &from, const BandPlane<Real> &to,
                     const FactorPlane<const Real> &potential, const Strip &strip,
                     Upcoming &upcoming) {
  const PlaneShape &shape = from.stage.shape();
  constexpr std::array on_complex{FERRY_TIMES_MIXED, FERRY_TIMES_COMPLEX, FERRY_TIMES_SPINOR};
  const int64_t width = potential.kind == FERRY_FACTOR_COMPLEX ? 2 : 1;
  for_each_field_of(from, potential.kind,
                    [&](Real *, Real *work) { from.stage.to_values(strip, work, upcoming); });
  run_rows<Real>(from.stage, shape.is_real ? FERRY_TIMES_REAL : on_complex[potential.kind],
                 strip.end - strip.start, in_values(from.stage, strip, strip.start, from.work),
                 in_values(to.stage, strip, strip.start, to.work),
                 in_plane(shape, strip.start, potential.data, width, potential.step), 0, 1);
  for_each_field_of(to, potential.kind,
                    [&](Real *, Real *work) { to.stage.from_values(strip, work, upcoming); });
}

}  // namespace

template <class Real>
void apply_to_plane(const BandPlane<Real> &from, const BandPlane<Real> &to,
                    const FactorPlane<const Real> &potential) {
  const PlaneStage<Real> &stage = from.stage;
  const int32_t kind = potential.kind;
  const bool meets = meets_in_registers(stage, kind);
  const Packing order = meets ? split : interleaved;
  Upcoming upcoming = meets ? stage.plane_after(potential.data, 1, 2) : Upcoming{};
  const auto fetch = [&](const Strip &strip) {
    for_each_field_of(from, kind, [&](Real *, Real *work) { stage.fetch(strip, order, work); });
  };
  for_each_field_of(from, kind, [&](Real *blocks, Real *work) {
    stage.open(blocks, from.ahead, work, upcoming);
  });
  Strip last = stage.strip(stage.strips() - 1);
  last.is_aside = last.fresh != last.start;
  if (last.is_aside) fetch(last);
  for (size_t index = 0; index <= last.index; ++index) {
    const Strip strip = index == last.index ? last : stage.strip(index);
    if (!strip.is_aside) fetch(strip);
    if (meets) {
      stage.along_y().run_and_return(
          stage.fetched(strip, from.work), stage.reals_at(strip, potential.data),
          to.stage.returning_to_deposit(strip, to.work), stage.line_work(from.work), upcoming);
    } else {
      apply_to_values(from, to, potential, strip, upcoming);
    }
    for_each_field_of(to, kind, [&](Real *, Real *work) { to.stage.deposit(strip, order, work); });
  }
  const ptrdiff_t ahead = to.blocks == from.blocks ? 0 : to.ahead;
  for_each_field_of(
      to, kind, [&](Real *blocks, Real *work) { to.stage.close(blocks, ahead, work, upcoming); });
}

template <class Real>
void add_squares_of_plane(const BandPlane<Real> &from, const FactorPlane<Real> &density,
                          Real weight, bool prefetches) {
  const PlaneStage<Real> &stage = from.stage;
  const PlaneShape &shape = stage.shape();
  const bool meets = meets_in_registers(stage, density.kind);
  const int32_t plain = shape.is_real ? FERRY_SQUARE_REAL : FERRY_SQUARE_COMPLEX;
  std::array<Real, 2 * most_lanes> weights{};
  weights.fill(weight);
  Upcoming upcoming = meets && prefetches ? stage.plane_after(density.data, 1, 1) : Upcoming{};
  for_each_field_of(from, density.kind, [&](Real *blocks, Real *work) {
    stage.open(blocks, from.ahead, work, upcoming);
  });
  for (size_t index = 0, count = stage.strips(); index < count; ++index) {
    const Strip strip = stage.strip(index);
    if (meets) {
      // The points that the last strip shares with its neighbour count once.
      std::fill_n(weights.begin(), strip.fresh - strip.start, Real{});
      stage.fetch(strip, split, from.work);
      stage.along_y().run_and_square(stage.fetched(strip, from.work),
                                     stage.reals_at(strip, density.data), weights.data(),
                                     stage.line_work(from.work), upcoming);
      continue;
    }
    for_each_field_of(from, density.kind, [&](Real *, Real *work) {
      stage.fetch(strip, interleaved, work);
      stage.to_values(strip, work, upcoming);
    });
    run_rows<Real>(stage, density.kind == FERRY_FACTOR_SPINOR ? FERRY_SQUARE_SPINOR : plain,
                   strip.end - strip.fresh, in_values(stage, strip, strip.fresh, from.work),
                   in_plane(shape, strip.fresh, density.data, 1, density.step), {nullptr, 0}, 1,
                   weight);
  }
}

template <class Real>
void forward_with_partner(const Real *plane, const Real *partner, const BandPlane<Real> &to) {
  const PlaneStage<Real> &stage = to.stage;
  const PlaneShape &shape = stage.shape();
  Upcoming upcoming = stage.plane_after(plane, shape.width(), 1);
  for (size_t index = 0, count = stage.strips(); index < count; ++index) {
    const Strip strip = stage.strip(index);
    run_rows<Real>(stage, shape.is_real ? FERRY_TIMES_REAL : FERRY_TIMES_CONJUGATE,
                   strip.end - strip.start, in_plane(shape, strip.start, plane, shape.width()),
                   in_values(stage, strip, strip.start, to.work),
                   in_plane(shape, strip.start, partner, shape.width()), 0, 1);
    stage.from_values(strip, to.work, upcoming);
    stage.deposit(strip, interleaved, to.work);
  }
  stage.close(to.blocks, to.ahead, to.work, upcoming);
}

template <class Real>
void backward_with_partner(const BandPlane<Real> &from, const Real *partner, Real keep,
                           Real *plane) {
  const PlaneStage<Real> &stage = from.stage;
  const PlaneShape &shape = stage.shape();
  Upcoming upcoming = stage.plane_after(plane, shape.width(), 1);
  stage.open(from.blocks, from.ahead, from.work, upcoming);
  for (size_t index = 0, count = stage.strips(); index < count; ++index) {
    const Strip strip = stage.strip(index);
    stage.fetch(strip, interleaved, from.work);
    stage.to_values(strip, from.work, upcoming);
    run_rows<Real>(stage, shape.is_real ? FERRY_TIMES_REAL : FERRY_TIMES_COMPLEX,
                   strip.end - strip.fresh, in_values(stage, strip, strip.fresh, from.work),
                   in_plane(shape, strip.fresh, plane, shape.width()),
                   in_plane(shape, strip.fresh, partner, shape.width()), keep, 1);
  }
}

template void apply_to_plane(const BandPlane<float> &, const BandPlane<float> &,
                             const FactorPlane<const float> &);
template void add_squares_of_plane(const BandPlane<float> &, const FactorPlane<float> &, float,
                                   bool);
template void forward_with_partner(const float *, const float *, const BandPlane<float> &);
template void backward_with_partner(const BandPlane<float> &, const float *, float, float *);
template void apply_to_plane(const BandPlane<double> &, const BandPlane<double> &,
                             const FactorPlane<const double> &);
template void add_squares_of_plane(const BandPlane<double> &, const FactorPlane<double> &, double,
                                   bool);
template void forward_with_partner(const double *, const double *, const BandPlane<double> &);
template void backward_with_partner(const BandPlane<double> &, const double *, double, double *);

}  // namespace ferry::host
