// One z plane of the grid <-> its element of each block of columns.hpp, within the cache.
//
// Forward: each *strip* of the plane is transformed along y with lanes along x; a real strip packs
// two real columns into each complex transform. The needed rows are turned so that lanes run along
// k. Each band is then transformed along x, and stores its needed blocks. Backward mirrors this.
//
// On a real grid, forward gives twice the spectrum, and backward twice the real part of the sum
// over the cells that are kept.
#pragma once

#include <functional>
#include <vector>

#include "host/line_fft.hpp"
#include "host/pw/columns.hpp"
#include "toolkit/options.hpp"

namespace ferry::host {

struct PlaneShape {
  size_t nx;
  size_t ny;
  std::array<int64_t, 2> allocated;  // points along x and y, with the padding
  bool is_real;

  // Reals in one point.
  [[nodiscard]] size_t width() const { return is_real ? 1 : 2; }
};

template <class Desc>
PlaneShape plane_shape(const Desc &desc) {
  return {static_cast<size_t>(desc.n[0]), static_cast<size_t>(desc.n[1]),
          toolkit::allocated_extents(desc), desc.kind != FERRY_PW_COMPLEX};
}

// Positions along a row, in points. The last strip overlaps its neighbour rather than run past the
// end, and a row that is narrower than a strip has a short one.
struct Strip {
  size_t index;
  size_t start;
  size_t fresh;  // the first point that no earlier strip has
  size_t end;
  // Strips share one buffer, which stays in L1. One that is set aside has its own, so it can be
  // fetched before its neighbour's deposit overwrites the columns they share.
  bool is_aside = false;
};

template <class Real>
class PlaneStage {
 public:
  // Block b of a plane is at block_offset(b) from the pointer that the calls below are given.
  PlaneStage(const Kernels<Real> &kernels, const PlaneShape &shape, const Columns &columns,
             Packing packing, const std::function<ptrdiff_t(size_t)> &block_offset);

  [[nodiscard]] const Kernels<Real> &kernels() const { return kernels_; }
  [[nodiscard]] const PlaneShape &shape() const { return shape_; }
  [[nodiscard]] const LineFft<Real> &along_x() const { return x_; }
  [[nodiscard]] const LineFft<Real> &along_y() const { return y_; }
  [[nodiscard]] size_t rows() const { return shape_.ny; }

  // Sizes are in reals.
  [[nodiscard]] size_t row_size() const { return shape_.nx * shape_.width(); }
  [[nodiscard]] size_t work_size() const { return work_size_; }

  // Call once before a run of planes.
  void prepare(Real *work) const;

  // The blocks of the next plane are `ahead` on, for prefetching.
  void forward(const Real *plane, Real *blocks, ptrdiff_t ahead, Real *work) const;
  void backward(const Real *blocks, ptrdiff_t ahead, Real *plane, Real *work) const;

  // The steps of those two, for operators. Backward is `open`, then for each strip `fetch` and a
  // transform along y. Forward is for each strip a transform along y and `deposit`, then `close`.
  [[nodiscard]] size_t strips() const { return (shape_.nx + strip_points_ - 1) / strip_points_; }
  [[nodiscard]] Strip strip(size_t index) const;
  [[nodiscard]] bool is_narrow() const { return shape_.nx < strip_points_; }

  void open(const Real *blocks, ptrdiff_t ahead, Real *work, Upcoming &upcoming) const;
  void close(Real *blocks, ptrdiff_t ahead, Real *work, Upcoming &upcoming) const;

  // The same, one band at a time.
  [[nodiscard]] size_t bands() const { return bands_; }
  void open_band(size_t band, const Real *blocks, ptrdiff_t ahead, Real *work,
                 Upcoming &upcoming) const;
  void close_band(size_t band, Real *blocks, ptrdiff_t ahead, Real *work, Upcoming &upcoming) const;

  // `order` is the packing whose order a complex strip's lanes have.
  void fetch(const Strip &strip, Packing order, Real *work) const;
  void deposit(const Strip &strip, Packing order, Real *work) const;

  // The ends of a transform along y. The last is for LineFft::run_and_return.
  [[nodiscard]] Source<Real> fetched(const Strip &strip, const Real *work) const;
  [[nodiscard]] Sink<Real> to_deposit(const Strip &strip, Real *work) const;
  [[nodiscard]] Sink<Real> returning_to_deposit(const Strip &strip, Real *work) const;
  [[nodiscard]] Real *line_work(Real *work) const { return work + fft_work_; }

  // The same transforms, to and from `values`: the strip's points as in the grid, one element for
  // each row. Fetch and deposit in the grid's order for these.
  [[nodiscard]] Real *values(Real *work) const { return work + values_; }
  void to_values(const Strip &strip, Real *work, Upcoming &upcoming) const;
  void from_values(const Strip &strip, Real *work, Upcoming &upcoming) const;
  [[nodiscard]] Packing grid_packing() const { return shape_.is_real ? split : interleaved; }

  // A plane of one real for each point, as the other end of a backward transform of the strip.
  template <class Number>
  [[nodiscard]] Reals<Number> reals_at(const Strip &strip, Number *plane) const {
    return {plane + strip.start, (shape_.is_real ? to_plane_ : to_reals_).data(), shape_.is_real};
  }

  // The plane after this one, paced for that many transforms of a plane. A point has `width` reals.
  [[nodiscard]] Upcoming plane_after(const Real *plane, size_t width, size_t transforms) const {
    const size_t pitch = shape_.allocated[0] * width;
    return Upcoming::spread(plane, pitch * shape_.allocated[1], pitch * shape_.ny,
                            transforms * visits_);
  }

 private:
  [[nodiscard]] size_t buffer_of(const Strip &strip) const { return strip.is_aside ? aside_ : 0; }

  const Kernels<Real> &kernels_;
  PlaneShape shape_;
  LineFft<Real> x_;
  LineFft<Real> y_;
  Packing packing_;  // of the blocks
  Packing strip_packing_;
  size_t element_;
  size_t strip_points_;
  size_t bands_;
  size_t band_stride_;
  size_t mirror_rows_;  // from Z(k) to Z(-k) in a real strip
  size_t strip_size_;
  size_t visits_;  // of passes to elements, in one transform of a plane

  // Where each part of the work area starts. The strips' shared buffer is at 0.
  size_t fft_work_;
  size_t turned_;
  size_t values_;
  size_t aside_;
  size_t work_size_;

  std::vector<size_t> own_mirrors_;  // the strip's rows with k = -k
  Offsets from_plane_;
  Offsets to_plane_;
  Offsets to_reals_;
  Offsets from_values_;
  Offsets to_values_;
  Offsets from_strip_;
  Offsets to_strip_;
  Offsets back_to_strip_;
  Offsets from_band_;
  Offsets to_band_;
  Offsets from_blocks_;  // nx for each band
  Offsets to_blocks_;
};

}  // namespace ferry::host
