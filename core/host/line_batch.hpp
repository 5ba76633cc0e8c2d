// Many groups of transforms of one length, whose elements lie alike. A short length takes a
// single pass, and one call of a kernel does all the groups. Any other goes to LineFft.
#pragma once

#include <optional>

#include "host/line_fft.hpp"
#include "host/simd/choice.hpp"

namespace ferry::host {

inline Groups side_by_side(size_t count, size_t width) {
  return {count, static_cast<ptrdiff_t>(width), static_cast<ptrdiff_t>(width)};
}

template <class Real>
class LineBatch {
 public:
  // With `may_be_whole`, both sides must be interleaved.
  LineBatch(const Kernels<Real> &kernels, size_t n, bool may_be_whole)
      : n_(n),
        whole_(may_be_whole && n <= longest_whole_line ? chosen_batch_kernels<Real>().whole[n]
                                                       : nullptr),
        width_(whole_ != nullptr ? kernels.lanes : kernels.element_size()) {
    if (whole_ == nullptr) fft_.emplace(kernels, n);
  }

  // The reals in one slot of a group: an element, or half of one.
  [[nodiscard]] size_t width() const { return width_; }

  // These are as in LineFft.
  [[nodiscard]] size_t visits() const { return fft_ ? fft_->visits() : n_; }
  [[nodiscard]] size_t length() const { return n_; }
  [[nodiscard]] size_t work_size() const { return fft_ ? fft_->work_size() : 0; }
  [[nodiscard]] Packing packing_within(size_t reach) const {
    return fft_ ? fft_->packing_within(reach) : split;
  }

  template <class OffsetOf>
  [[nodiscard]] Offsets source_offsets(const OffsetOf &offset_of) const {
    return fft_ ? fft_->source_offsets(offset_of) : sink_offsets(Direction::forward, offset_of);
  }

  template <class OffsetOf>
  [[nodiscard]] Offsets sink_offsets(Direction direction, const OffsetOf &offset_of) const {
    if (fft_) return fft_->sink_offsets(direction, offset_of);
    Offsets offsets(n_);
    for (size_t k = 0; k < n_; ++k) {
      offsets[k] = offset_of(direction == Direction::forward || k == 0 ? k : n_ - k);
    }
    return offsets;
  }

  // A group is read in full before it is written.
  void run(Source<Real> source, Sink<Real> sink, const Groups &groups, Real *work,
           Upcoming &upcoming) const {
    if (!fft_) {
      whole_(source, sink, groups);
      return;
    }
    for (size_t group = 0; group < groups.count; ++group) {
      fft_->run(source, sink, work, upcoming);
      source.base += groups.from_step;
      sink.base += groups.to_step;
    }
  }

  // W lines, as in LineFft.
  void run(const Source<Real> &source, const Sink<Real> &sink, Real *work) const {
    fft_ ? fft_->run(source, sink, work) : whole_(source, sink, side_by_side(2, width_));
  }

 private:
  size_t n_;
  BatchKernels<Real>::Whole whole_;
  size_t width_;
  std::optional<LineFft<Real>> fft_;
};

}  // namespace ferry::host
