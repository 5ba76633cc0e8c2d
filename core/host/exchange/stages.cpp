#include "host/exchange/stages.hpp"

#include <algorithm>

namespace ferry::host {
namespace {

// Wide tiles make long stretches of each plane, and many share out evenly. An odd number of
// elements lets a line along z meet every set of the cache.
size_t tile_width(size_t blocks, size_t element_bytes) {
  return std::clamp(blocks / 16, 384 / element_bytes, 1920 / element_bytes) | 1U;
}

template <class Real>
const PairKernels<Real> &pair_kernels_for(const Kernels<Real> &kernels) {
  const auto built = built_kernels<Real>();
  return *built_pair_kernels<Real>()[std::ranges::find(built, &kernels) - built.begin()];
}

}  // namespace

template <class Real>
PairStages<Real>::PairStages(const Kernels<Real> &kernels, const PlaneShape &shape, size_t nz,
                             const Columns &columns)
    : pair_kernels_(pair_kernels_for(kernels)),
      shape_(shape),
      element_(kernels.element_size()),
      blocks_(columns.blocks()),
      has_stand_in_(columns.has_stand_in()),
      tile_width_(tile_width(blocks_, element_ * sizeof(Real))),
      plane_step_(tile_width_ * element_),
      tile_size_((nz | 1U) * plane_step_),
      grid_plane_(shape.allocated[0] * shape.allocated[1] * shape.width()),
      plane_(kernels, {shape.nx, shape.ny, shape.allocated, false}, columns, split,
             [this](size_t block) { return static_cast<ptrdiff_t>(block_offset(block)); }),
      z_(kernels, nz, true),
      band_visits_(plane_.along_x().visits()),
      strip_visits_(plane_.along_y().visits() - shape.ny) {
  for (size_t index = 0; index < plane_.strips(); ++index) strips_.push_back(plane_.strip(index));
  strips_.back().is_aside = strips_.back().fresh != strips_.back().start;
  const LineFft<Real> &y = plane_.along_y();
  const Strided rows{shape.allocated[0] * shape.width()};
  if (y.has_operator_passes()) {
    first_ = pair_kernels_.radix[y.first_radix()].first[shape.is_real];
    last_ = pair_kernels_.radix[y.last_radix()].last[shape.is_real];
  }
  from_grid_ = y.source_offsets(rows);
  to_grid_ = y.sink_offsets(Direction::backward, rows);
  for (size_t row = 0; row < shape.ny; ++row) grid_rows_.push_back(rows(row));
  from_values_ = y.source_offsets(Strided{element_});
  to_values_ = y.sink_offsets(Direction::backward, Strided{element_});
  from_tile_ = z_.source_offsets(Strided{plane_step_});
  to_kernel_ = z_.sink_offsets(Direction::forward, Strided{plane_step_ / 2});
  back_to_tile_ = z_.return_offsets(Strided{plane_step_});

  for (size_t at = 0; at < blocks_ * element_; at += cache_line / sizeof(Real))
    plane_lines_.push_back((block_offset(at / element_) + (at % element_)) * sizeof(Real));
  lines_per_pass_ = (plane_lines_.size() / (2 * plane_.strips())) + 1;
  plane_lines_.resize((2 * plane_.strips() * lines_per_pass_) + shape.ny);
}

template <class Real>
bool PairStages<Real>::can_run() const {
  return z_.has_operator_passes() && !plane_.is_narrow();
}

template <class Real>
void PairStages<Real>::scale(Real *grid, Share share, Real keep) const {
  if (keep == 1) return;
  for_each_run(grid, share, [keep](Real *run, size_t length) {
    if (keep == 0) {
      std::fill_n(run, length, Real{});
    } else {
      std::transform(run, run + length, run, [keep](Real sum) { return keep * sum; });
    }
  });
}

template <class Real>
void PairStages<Real>::apply_keep(const Visit &visit) const {
  const Share plane{visit.z, visit.z + 1};
  for (const PairGrids<Real> &grids : std::span(visit.old->components).first(visit.components)) {
    scale(grids.band_sums, plane, visit.old->keep_band);
    scale(grids.orbital_sums[0], plane, visit.old->keep_orbitals);
    if (grids.orbital_sums[1] != grids.orbital_sums[0])
      scale(grids.orbital_sums[1], plane, visit.old->keep_orbitals);
  }
}

template <class Real>
GridStrip PairStages<Real>::on_grid(const Visit &visit, const Strip &strip, const Offsets &rows,
                                    size_t pass) const {
  return {.start = (visit.z * grid_plane_) + (strip.start * shape_.width()),
          .offsets = rows.data(),
          .shared = strip.fresh - strip.start,
          .upcoming = visit.next_blocks,
          .lines = &plane_lines_[((2 * strip.index) + pass) * lines_per_pass_]};
}

// With a spinor or a rare radix, the potential and the density pass through the stage's `values`.
template <class Real>
void PairStages<Real>::finish_strip(const Visit &visit, const Strip &strip,
                                    Upcoming upcoming) const {
  const Pair<Real> &pair = *visit.old;
  const Source<Real> source = plane_.fetched(strip, visit.work);
  Real *const line = plane_.line_work(visit.work);
  if (const auto add_terms = last_[pair.is_mutual]; add_terms != nullptr && visit.components == 1) {
    const GridStrip grid = on_grid(visit, strip, to_grid_, 0);
    plane_.along_y().run_into(
        source, [&](size_t blocks) { add_terms(line, pair, 0, grid, blocks); }, line, upcoming);
    return;
  }
  Real *const values = plane_.values(visit.work);
  plane_.along_y().run(source, {values, to_values_.data(), split}, line, upcoming);
  for (size_t component = 0; component < visit.components; ++component) {
    pair_kernels_.radix[1].last[shape_.is_real][pair.is_mutual](
        values, pair, component, on_grid(visit, strip, grid_rows_, 0), shape_.ny);
  }
}

template <class Real>
void PairStages<Real>::start_strip(const Visit &visit, const Strip &strip,
                                   Upcoming upcoming) const {
  const Sink<Real> sink = plane_.to_deposit(strip, visit.work);
  Real *const line = plane_.line_work(visit.work);
  if (first_[0] != nullptr && visit.components == 1) {
    const GridStrip grid = on_grid(visit, strip, from_grid_, 1);
    const auto form_density = [&](bool has_twiddles, size_t m, const Real *twiddles) {
      first_[has_twiddles](*visit.fresh, grid, line, m, twiddles);
    };
    plane_.along_y().run_from(form_density, sink, line, upcoming);
    return;
  }
  Real *const values = plane_.values(visit.work);
  const auto form_density = visit.components == 1 ? pair_kernels_.radix[1].first[shape_.is_real][0]
                                                  : pair_kernels_.spinor_density[shape_.is_real];
  form_density(*visit.fresh, on_grid(visit, strip, grid_rows_, 1), values, shape_.ny, nullptr);
  plane_.along_y().run({values, from_values_.data(), split}, sink, line, upcoming);
}

template <class Real>
[[gnu::flatten]] void PairStages<Real>::run_plane(const Visit &visit, Lookahead &ahead) const {
  const Packing order = shape_.is_real ? split : interleaved;
  const Strip &last = strips_.back();
  if (visit.old != nullptr) {
    for (size_t band = 0; band < plane_.bands(); ++band) {
      Upcoming upcoming = ahead.take(band_visits_);
      plane_.open_band(band, visit.blocks, 0, visit.work, upcoming);
    }
    if (visit.old->keep_band != 1 || visit.old->keep_orbitals != 1) apply_keep(visit);
    if (last.is_aside) plane_.fetch(last, order, visit.work);
  }
  for (const Strip &strip : strips_) {
    if (visit.old != nullptr) {
      if (!strip.is_aside) plane_.fetch(strip, order, visit.work);
      finish_strip(visit, strip, ahead.take(strip_visits_));
    }
    if (visit.fresh != nullptr) {
      start_strip(visit, strip, ahead.take(strip_visits_));
      plane_.deposit(strip, order, visit.work);
    }
  }
  for (size_t band = 0; visit.fresh != nullptr && band < plane_.bands(); ++band) {
    Upcoming upcoming = ahead.take(band_visits_);
    plane_.close_band(band, visit.blocks, 0, visit.work, upcoming);
  }
}

// Each seat's grids must have come by the end of its first transforms along x.
template <class Real>
Lookahead PairStages<Real>::grids_ahead(Share share, Pairs old, Pairs fresh,
                                        size_t components) const {
  const size_t seats = std::max(old.size(), fresh.size());
  const size_t bytes = shape_.allocated[0] * shape_.width() * shape_.ny * sizeof(Real);
  Lookahead ahead;
  const auto add = [&](std::initializer_list<const Real *> grids) {
    for (const Real *grid : grids)
      ahead.add(grid + (share.begin * grid_plane_), bytes, grid_plane_ * sizeof(Real));
  };
  std::array<size_t, most_seats> needed{};
  for (size_t seat = 0; seat < seats; ++seat) {
    for (size_t c = 0; seat < old.size() && c < components; ++c) {
      const PairGrids<Real> &grids = old[seat].components[c];
      add({grids.band_sums, grids.orbitals[0], grids.orbitals[1]});
      if (old[seat].is_mutual) add({grids.band, grids.orbital_sums[0], grids.orbital_sums[1]});
    }
    for (size_t c = 0; seat < fresh.size() && c < components; ++c) {
      const PairGrids<Real> &grids = fresh[seat].components[c];
      add({grids.band, grids.orbitals[0], grids.orbitals[1]});
    }
    needed[seat] = ahead.round_bytes();
  }
  size_t lead = 0;
  for (size_t seat = 0; seat < seats; ++seat) {
    const size_t come = ahead.round_bytes() * ((3 * seat) + 1) / (3 * seats);
    lead = std::max(lead, needed[seat] - std::min(needed[seat], come));
  }
  const size_t visits = (plane_.bands() * band_visits_) + (plane_.strips() * strip_visits_);
  ahead.start(share.end - share.begin, (old.size() + fresh.size()) * visits,
              element_ * sizeof(Real) / 2, lead + (bytes / 2));
  return ahead;
}

template <class Real>
void PairStages<Real>::run_planes(Share share, Pairs old, Pairs fresh, size_t components,
                                  Real *seats, Real *work) const {
  const size_t count = std::max(old.size(), fresh.size());
  if (share.is_empty() || count == 0) return;
  Lookahead ahead = grids_ahead(share, old, fresh, components);
  for (int64_t z = share.begin; z < share.end; ++z) {
    Real *const first = seats + (z * plane_step_);
    const Real *const next_plane = z + 1 < share.end ? first + plane_step_ : first;
    for (size_t seat = 0; seat < count; ++seat) {
      Real *const blocks = first + (seat * seat_size());
      const Real *const next = seat + 1 < count ? blocks + seat_size() : next_plane;
      run_plane({.old = seat < old.size() ? &old[seat] : nullptr,
                 .fresh = seat < fresh.size() ? &fresh[seat] : nullptr,
                 .components = components,
                 .z = z,
                 .blocks = blocks,
                 .next_blocks = reinterpret_cast<uintptr_t>(next),
                 .work = work + stick_work_size()},
                ahead);
    }
  }
}

template <class Real>
void PairStages<Real>::run_sticks(Share share, size_t pairs, const Real *kernel, Real *seats,
                                  Real *work) const {
  if (share.is_empty()) return;
  const size_t bytes = tile_size_ * sizeof(Real);
  const size_t visits = (2 * z_.visits()) - z_.length();
  Lookahead ahead;
  ahead.add(kernel + (share.begin * tile_size_ / 2), bytes / 2, bytes / 2);
  for (size_t seat = 0; seat < pairs; ++seat)
    ahead.add(seats + (seat * seat_size()) + (share.begin * tile_size_), bytes, bytes);
  ahead.start(share.end - share.begin, pairs * tile_width_ * visits, element_ * sizeof(Real) / 2,
              2 * bytes);
  for (int64_t tile = share.begin; tile < share.end; ++tile) {
    const size_t first = tile * tile_width_;
    for (size_t seat = 0; seat < pairs; ++seat) {
      for (size_t block = first; block < std::min(first + tile_width_, blocks_); ++block) {
        const size_t offset = (tile * tile_size_) + ((block - first) * element_);
        Real *const sticks = seats + (seat * seat_size()) + offset;
        if (has_stand_in_ && block + 1 == blocks_) {
          for (const ptrdiff_t at : from_tile_) std::fill_n(sticks + at, element_, Real{});
          continue;
        }
        Upcoming upcoming = ahead.take(visits);
        z_.run_and_return({sticks, from_tile_.data(), split},
                          {kernel + (offset / 2), to_kernel_.data(), false},
                          {sticks, back_to_tile_.data(), split}, work, upcoming);
      }
    }
  }
}

template class PairStages<float>;
template class PairStages<double>;

}  // namespace ferry::host
