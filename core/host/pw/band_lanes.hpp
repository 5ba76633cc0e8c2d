// Apply and density on a small complex grid, with one band in each lane.
//
// A short row leaves lanes idle that run along x or y, and must be turned between the two. Here W
// bands form a *group*, and an element is one point of them all. So nothing is turned, every length
// fills the lanes, and a line is skipped just if it has no G vector. A *column* is a frequency h
// that some G has.
//
//   lists  <- along z ->  [z][stick]  <- along y ->  [y][column], for one z  <- along x ->  one row
//
// The price is W times the scratch, which is why the grid must be small.
#pragma once

#include <memory>

#include "ferry/operators.h"
#include "host/line_batch.hpp"
#include "host/pw/columns.hpp"
#include "host/pw/selection.hpp"
#include "toolkit/miller.hpp"

namespace ferry::host {

template <class Real>
class BandLanes {
 public:
  // Null unless some batch would gain by it.
  static std::unique_ptr<BandLanes> make(const Kernels<Real> &kernels,
                                         const toolkit::MillerList &list,
                                         const std::array<int64_t, 2> &allocated,
                                         const Reach &reach);

  BandLanes(const Kernels<Real> &kernels, const toolkit::MillerList &list,
            const std::array<int64_t, 2> &allocated, const Reach &reach);

  // Whether so many bands fill enough of the lanes.
  [[nodiscard]] bool suits(int64_t bands) const;

  // The factor is real, and the output's list is the input's.
  void apply(const ferry_apply_args &args, double scale) const;
  void add_density(const ferry_density_args &args, double scale) const;

 private:
  struct Entry {
    uint32_t g;
    uint32_t place;  // in its stick, in reals
  };

  struct Group {
    int64_t first;
    int64_t bands;
  };

  // One thread's scratch.
  struct Desk {
    Real *line;
    Real *work;
    Real *plane;
  };

  [[nodiscard]] int64_t groups(int64_t bands) const { return (bands + lanes_ - 1) / lanes_; }
  [[nodiscard]] Group group(int64_t index, int64_t bands) const {
    return {index * lanes_, std::min(lanes_, bands - (index * lanes_))};
  }
  [[nodiscard]] size_t sticks_size() const { return z_.length() * stick_pitch_; }
  [[nodiscard]] size_t desk_size() const { return (2 * line_size_) + (y_.length() * row_pitch_); }
  [[nodiscard]] Desk desk_at(Real *own) const {
    return {own, own + line_size_, own + (2 * line_size_)};
  }
  [[nodiscard]] int64_t points() const {
    return static_cast<int64_t>(x_.length() * y_.length() * z_.length());
  }

  void load_sticks(const Member &member, const Real *lists, int64_t distance, int64_t bands,
                   Real *sticks, const Desk &desk) const;
  void store_sticks(const Member &member, const Real *sticks, const ferry_apply_args &args,
                    const Group &group, Real scale, const Desk &desk) const;
  // Call the first before a thread's first plane.
  void prepare(const Desk &desk) const;
  void open_plane(const Real *sticks, const Desk &desk) const;
  void multiply_plane(const Real *potential, const Desk &desk) const;
  void close_plane(Real *sticks, const Desk &desk) const;

  const Kernels<Real> &kernels_;
  int64_t lanes_;
  size_t element_;
  std::array<int64_t, 2> allocated_;
  // Interleaved if the rows are short enough to go there and back in one pass, and otherwise split.
  Packing packing_;
  LineFft<Real> x_;
  LineBatch<Real> y_;
  LineBatch<Real> z_;
  Packing x_packing_;  // on the side of the frequencies
  Packing y_packing_;
  size_t line_size_;
  size_t columns_ = 0;
  size_t sticks_ = 0;
  // A plane of sticks, and a row of columns, end with two elements that stand for those left out.
  // Backward reads zeros from the first, and forward writes to the second.
  size_t stick_pitch_ = 0;
  size_t row_pitch_ = 0;
  std::vector<Entry> entries_;          // stick by stick
  std::vector<uint32_t> stick_starts_;  // into entries_, and its end

  Offsets from_line_, to_line_, z_from_sticks_, z_to_sticks_;
  Offsets y_from_sticks_, y_to_sticks_;  // for each column
  Offsets y_from_plane_, y_to_plane_;
  Offsets from_row_, back_to_row_, to_factors_, to_sums_;
  Offsets whole_row_from_, whole_row_to_;  // by frequency, if the packing is interleaved
};

}  // namespace ferry::host
