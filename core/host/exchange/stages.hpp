// The two stages that take a few pairs at once round the complex, pruned transform.
//
// Each pair in flight has a *seat*, which holds the blocks of pw/columns.hpp for every plane. The
// plane stage finishes a seat's old pair and starts its new one, in place. The stick stage goes
// forward along z, multiplies by the kernel, and returns. So a pair walks its seat twice, and never
// stores a grid or a list.
//
// A tile is a few consecutive blocks. A seat is [tile][z][block in tile], in split elements, and
// the kernel has the same order with W reals for each.
#pragma once

#include <span>

#include "host/exchange/kernels.hpp"
#include "host/exchange/lookahead.hpp"
#include "host/pw/plane_stage.hpp"
#include "host/team.hpp"

namespace ferry::host {

template <class Real>
class PairStages {
 public:
  using Pairs = std::span<const Pair<Real>>;

  // `shape` is that of the caller's grids, and `columns` are those of a complex one.
  PairStages(const Kernels<Real> &kernels, const PlaneShape &shape, size_t nz,
             const Columns &columns);

  // Whether the lengths and the instruction set have the passes that it takes.
  [[nodiscard]] bool can_run() const;

  [[nodiscard]] const PairKernels<Real> &pair_kernels() const { return pair_kernels_; }
  [[nodiscard]] const PlaneShape &shape() const { return shape_; }
  [[nodiscard]] int64_t planes() const { return static_cast<int64_t>(z_.length()); }
  [[nodiscard]] int64_t tiles() const {
    return static_cast<int64_t>((blocks_ + tile_width_ - 1) / tile_width_);
  }

  // These are in reals.
  [[nodiscard]] size_t seat_size() const { return tiles() * tile_size_; }
  [[nodiscard]] size_t kernel_size() const { return seat_size() / 2; }
  [[nodiscard]] size_t stick_work_size() const { return z_.work_size(); }
  [[nodiscard]] size_t work_size() const { return stick_work_size() + plane_.work_size(); }
  [[nodiscard]] size_t kernel_position(const Columns::Place &place) const {
    return ((block_offset(place.block) + (place.l * plane_step_)) / 2) + place.lane;
  }

  // Call once before a thread's first planes. Sticks use only the start of the work area.
  void prepare(Real *work) const { plane_.prepare(work + stick_work_size()); }

  // Seat s finishes old[s] and starts fresh[s], where those exist.
  void run_planes(Share share, Pairs old, Pairs fresh, size_t components, Real *seats,
                  Real *work) const;
  void run_sticks(Share share, size_t pairs, const Real *kernel, Real *seats, Real *work) const;

  // Calls body(first, reals) on each run of those planes of a grid, between its padding.
  template <class Number, class Body>
  void for_each_run(Number *grid, Share share, const Body &body) const {
    const size_t rows = shape_.allocated[0] == static_cast<int64_t>(shape_.nx) ? shape_.ny : 1;
    for (int64_t z = share.begin; z < share.end; ++z) {
      for (size_t y = 0; y < shape_.ny; y += rows)
        body(grid + (z * grid_plane_) + grid_rows_[y], rows * shape_.nx * shape_.width());
    }
  }

  // Multiplies those planes by `keep`. With 0, they are not read.
  void scale(Real *grid, Share share, Real keep) const;

 private:
  // One seat at one plane. Either pair may be null.
  struct Visit {
    const Pair<Real> *old;
    const Pair<Real> *fresh;
    size_t components;
    int64_t z;
    Real *blocks;
    uintptr_t next_blocks;
    Real *work;
  };

  [[nodiscard]] size_t block_offset(size_t block) const {
    return (block / tile_width_ * tile_size_) + (block % tile_width_ * element_);
  }

  [[nodiscard]] Lookahead grids_ahead(Share share, Pairs old, Pairs fresh, size_t components) const;
  void run_plane(const Visit &visit, Lookahead &ahead) const;
  void apply_keep(const Visit &visit) const;
  [[nodiscard]] GridStrip on_grid(const Visit &visit, const Strip &strip, const Offsets &rows,
                                  size_t pass) const;
  void finish_strip(const Visit &visit, const Strip &strip, Upcoming upcoming) const;
  void start_strip(const Visit &visit, const Strip &strip, Upcoming upcoming) const;

  const PairKernels<Real> &pair_kernels_;
  PlaneShape shape_;
  size_t element_;
  size_t blocks_;
  bool has_stand_in_;
  size_t tile_width_;
  size_t plane_step_;  // within a tile
  size_t tile_size_;
  size_t grid_plane_;  // from one plane of a grid to the next
  PlaneStage<Real> plane_;
  LineFft<Real> z_;
  std::vector<Strip> strips_;
  size_t band_visits_;   // in a transform along x
  size_t strip_visits_;  // and along y, but for the pass that is on the grid
  // Those passes for the radices along y, or null.
  std::array<typename PairKernels<Real>::First, 2> first_{};
  std::array<typename PairKernels<Real>::Last, 2> last_{};
  Offsets from_grid_, to_grid_, grid_rows_, from_values_, to_values_;
  Offsets from_tile_, to_kernel_, back_to_tile_;
  std::vector<size_t> plane_lines_;  // the cache lines of a plane's blocks, in bytes from the first
  size_t lines_per_pass_;
};

}  // namespace ferry::host
