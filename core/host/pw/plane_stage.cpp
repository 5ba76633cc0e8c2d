#include "host/pw/plane_stage.hpp"

#include <algorithm>

namespace ferry::host {

template <class Real>
PlaneStage<Real>::PlaneStage(const Kernels<Real> &kernels, const PlaneShape &shape,
                             const Columns &columns, Packing packing,
                             const std::function<ptrdiff_t(size_t)> &block_offset)
    : kernels_(kernels),
      shape_(shape),
      x_(kernels, shape.nx),
      y_(kernels, shape.ny, true),
      packing_(packing == split ? x_.packing_within(columns.reach()[0]) : packing),
      strip_packing_(y_.packing_within(columns.reach()[1])),
      element_(kernels.element_size()),
      strip_points_(element_ / shape.width()),
      bands_(columns.bands()),
      // An odd number of elements, so that bands fall in different cache sets.
      band_stride_((std::max(shape.nx, strip_points_) | 1U) * element_),
      mirror_rows_(bands_ * kernels.lanes * element_),
      // A strip ends with two elements that stand for every row that is not needed: backward reads
      // zeros from the first, and forward writes to the second.
      strip_size_(((shape.is_real ? 2 : 1) * mirror_rows_) + (2 * element_)),
      visits_((strips() * y_.visits()) + (bands_ * x_.visits())),
      fft_work_(strip_size_),
      turned_(fft_work_ + std::max(x_.work_size(), y_.work_size())),
      values_(turned_ + (bands_ * band_stride_)),
      aside_(values_ + (shape.ny * element_)),
      work_size_(aside_ + strip_size_) {
  const size_t zeros = strip_size_ - (2 * element_);
  std::vector<size_t> in_strip(shape.ny, zeros);
  size_t row = 0;
  for (const size_t k : columns.rows()) {
    const size_t mirror = (shape.ny - k) % shape.ny;
    if (shape.is_real) in_strip[mirror] = mirror_rows_ + row;
    if (shape.is_real && mirror == k) own_mirrors_.push_back(row);
    in_strip[k] = row;
    row += element_;
  }
  const auto to_read = [&](size_t k) { return static_cast<ptrdiff_t>(in_strip[k]); };
  const auto to_write = [&](size_t k) {
    return static_cast<ptrdiff_t>(in_strip[k] + (in_strip[k] == zeros ? element_ : 0));
  };
  const size_t pitch = shape.allocated[0];
  from_plane_ = y_.source_offsets(Strided{pitch * shape.width()});
  to_plane_ = y_.sink_offsets(Direction::backward, Strided{pitch * shape.width()});
  if (!shape.is_real) to_reals_ = y_.sink_offsets(Direction::backward, Strided{pitch});
  from_values_ = y_.source_offsets(Strided{element_});
  to_values_ = y_.sink_offsets(Direction::backward, Strided{element_});
  from_strip_ = y_.source_offsets(to_read);
  to_strip_ = y_.sink_offsets(Direction::forward, to_write);
  back_to_strip_ = y_.return_offsets(to_write);

  from_band_ = x_.source_offsets(Strided{element_});
  to_band_ = x_.sink_offsets(Direction::backward, Strided{element_});
  from_blocks_.reserve(bands_ * shape.nx);
  to_blocks_.reserve(bands_ * shape.nx);
  for (size_t band = 0; band < bands_; ++band) {
    const auto offset = [&](size_t h) { return block_offset(columns.block(band, h)); };
    std::ranges::copy(x_.source_offsets(offset), std::back_inserter(from_blocks_));
    std::ranges::copy(x_.sink_offsets(Direction::forward, offset), std::back_inserter(to_blocks_));
  }
}

// Unneeded rows and spare lanes must be zero, and so must the columns that a narrow row lacks.
template <class Real>
void PlaneStage<Real>::prepare(Real *work) const {
  std::fill_n(work, strip_size_, Real{});
  std::fill(work + (is_narrow() ? turned_ : aside_), work + work_size_, Real{});
}

template <class Real>
Strip PlaneStage<Real>::strip(size_t index) const {
  const size_t fresh = index * strip_points_;
  const size_t end = std::min(fresh + strip_points_, shape_.nx);
  return {.index = index, .start = end - std::min(end, strip_points_), .fresh = fresh, .end = end};
}

template <class Real>
void PlaneStage<Real>::open_band(size_t band, const Real *blocks, ptrdiff_t ahead, Real *work,
                                 Upcoming &upcoming) const {
  Real *const turned = work + turned_ + (band * band_stride_);
  x_.run({blocks, &from_blocks_[band * shape_.nx], packing_, ahead},
         {turned, to_band_.data(), split}, line_work(work), upcoming);
  if (is_narrow()) std::fill(turned + (shape_.nx * element_), turned + band_stride_, Real{});
}

template <class Real>
void PlaneStage<Real>::close_band(size_t band, Real *blocks, ptrdiff_t ahead, Real *work,
                                  Upcoming &upcoming) const {
  x_.run({work + turned_ + (band * band_stride_), from_band_.data(), split},
         {blocks, &to_blocks_[band * shape_.nx], packing_, ahead}, line_work(work), upcoming);
}

template <class Real>
void PlaneStage<Real>::open(const Real *blocks, ptrdiff_t ahead, Real *work,
                            Upcoming &upcoming) const {
  for (size_t band = 0; band < bands_; ++band) open_band(band, blocks, ahead, work, upcoming);
}

template <class Real>
void PlaneStage<Real>::close(Real *blocks, ptrdiff_t ahead, Real *work, Upcoming &upcoming) const {
  for (size_t band = 0; band < bands_; ++band) close_band(band, blocks, ahead, work, upcoming);
}

template <class Real>
void PlaneStage<Real>::fetch(const Strip &strip, Packing order, Real *work) const {
  Real *const rows = work + buffer_of(strip);
  (shape_.is_real ? kernels_.unturn_real : kernels_.unturn_complex[order])(
      work + turned_ + (strip.start * element_), rows, bands_, band_stride_);
  for (const size_t row : own_mirrors_) {
    std::transform(rows + row, rows + row + element_, rows + mirror_rows_ + row, rows + row,
                   std::plus{});
  }
}

template <class Real>
void PlaneStage<Real>::deposit(const Strip &strip, Packing order, Real *work) const {
  Real *const rows = work + buffer_of(strip);
  for (const size_t row : own_mirrors_)
    std::copy_n(rows + row, element_, rows + mirror_rows_ + row);
  (shape_.is_real ? kernels_.turn_real : kernels_.turn_complex[order])(
      rows, work + turned_ + (strip.start * element_), bands_, band_stride_);
}

template <class Real>
Source<Real> PlaneStage<Real>::fetched(const Strip &strip, const Real *work) const {
  return {work + buffer_of(strip), from_strip_.data(), strip_packing_};
}

template <class Real>
Sink<Real> PlaneStage<Real>::to_deposit(const Strip &strip, Real *work) const {
  return {work + buffer_of(strip), to_strip_.data(), strip_packing_};
}

template <class Real>
Sink<Real> PlaneStage<Real>::returning_to_deposit(const Strip &strip, Real *work) const {
  return {work + buffer_of(strip), back_to_strip_.data(), strip_packing_};
}

template <class Real>
void PlaneStage<Real>::to_values(const Strip &strip, Real *work, Upcoming &upcoming) const {
  y_.run(fetched(strip, work), {values(work), to_values_.data(), grid_packing()}, line_work(work),
         upcoming);
}

// Two real columns share a transform, so one that the row lacks must be zero.
template <class Real>
void PlaneStage<Real>::from_values(const Strip &strip, Real *work, Upcoming &upcoming) const {
  for (size_t y = 0; is_narrow() && y < shape_.ny; ++y) {
    std::fill_n(values(work) + (y * element_) + row_size(), element_ - row_size(), Real{});
  }
  y_.run({values(work), from_values_.data(), grid_packing()}, to_deposit(strip, work),
         line_work(work), upcoming);
}

// Flattened, as is backward, since a small grid feels the cost of each strip's calls.
template <class Real>
[[gnu::flatten]] void PlaneStage<Real>::forward(const Real *plane, Real *blocks, ptrdiff_t ahead,
                                                Real *work) const {
  const auto width = static_cast<ptrdiff_t>(shape_.width());
  Upcoming upcoming = plane_after(plane, width, 1);
  for (size_t index = 0, count = strips(); index < count; ++index) {
    const Strip next = strip(index);
    if (is_narrow()) {
      for (size_t y = 0; y < shape_.ny; ++y) {
        std::copy_n(plane + (y * shape_.allocated[0] * width), row_size(),
                    values(work) + (y * element_));
      }
      from_values(next, work, upcoming);
    } else {
      y_.run({plane + (next.start * width), from_plane_.data(), grid_packing()},
             to_deposit(next, work), line_work(work), upcoming);
    }
    deposit(next, interleaved, work);
  }
  close(blocks, ahead, work, upcoming);
}

template <class Real>
[[gnu::flatten]] void PlaneStage<Real>::backward(const Real *blocks, ptrdiff_t ahead, Real *plane,
                                                 Real *work) const {
  const auto width = static_cast<ptrdiff_t>(shape_.width());
  Upcoming upcoming = plane_after(plane, width, 1);
  open(blocks, ahead, work, upcoming);
  for (size_t index = 0, count = strips(); index < count; ++index) {
    const Strip next = strip(index);
    fetch(next, interleaved, work);
    if (is_narrow()) {
      to_values(next, work, upcoming);
      for (size_t y = 0; y < shape_.ny; ++y) {
        std::copy_n(values(work) + (y * element_), row_size(),
                    plane + (y * shape_.allocated[0] * width));
      }
    } else {
      y_.run(fetched(next, work), {plane + (next.start * width), to_plane_.data(), grid_packing()},
             line_work(work), upcoming);
    }
  }
}

template class PlaneStage<float>;
template class PlaneStage<double>;

}  // namespace ferry::host
