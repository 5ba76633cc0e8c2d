// W transforms of one length at once, one in each lane.
//
// The first pass reads and the last pass writes through tables of offsets. Those tables hold the
// caller's strides, the digit reversal, the direction (backward is forward with its output
// reversed) and any pruning: several indices may share one zero or unused element.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "host/simd/kernels.hpp"
#include "toolkit/direction.hpp"

namespace ferry::host {

using toolkit::Direction;
using Offsets = std::vector<ptrdiff_t>;

template <class Real>
class PrimePass;

template <class Real>
class LineFft {
 public:
  // Only with `returns` can it do run_and_return.
  LineFft(const Kernels<Real> &kernels, size_t n, bool returns = false);
  ~LineFft();
  LineFft(const LineFft &) = delete;
  LineFft &operator=(const LineFft &) = delete;

  [[nodiscard]] size_t length() const { return n_; }

  // In reals.
  [[nodiscard]] size_t work_size() const;

  // How often a pass of `run` handles an element, to pace an Upcoming by.
  [[nodiscard]] size_t visits() const { return n_ * std::max<size_t>(radices_.size(), 2); }

  // The tables for a Source<Real> and a Sink<Real> whose element i is at offset_of(i).
  template <class OffsetOf>
  [[nodiscard]] Offsets source_offsets(const OffsetOf &offset_of) const {
    Offsets offsets(n_);
    for (size_t slot = 0; slot < n_; ++slot) offsets[slot] = offset_of(input_index(slot));
    return offsets;
  }

  template <class OffsetOf>
  [[nodiscard]] Offsets sink_offsets(Direction direction, const OffsetOf &offset_of) const {
    Offsets offsets(n_);
    for (size_t slot = 0; slot < n_; ++slot) {
      const size_t k = output_index(slot);
      offsets[slot] = offset_of(direction == Direction::forward || k == 0 ? k : n_ - k);
    }
    return offsets;
  }

  // The packing for split elements of which only the frequencies from -reach to reach count.
  [[nodiscard]] Packing packing_within(size_t reach) const {
    return !bluestein_ && !prime_ && !coprime_ && 4 * reach <= n_ ? hollow : split;
  }

  // The source is read in full before the sink is written, so they may be the same memory.
  void run(const Source<Real> &source, const Sink<Real> &sink, Real *work,
           Upcoming &upcoming) const;
  void run(const Source<Real> &source, const Sink<Real> &sink, Real *work) const {
    Upcoming nothing;
    run(source, sink, work, nothing);
  }

  // The rest needs a length and an instruction set that have the passes of operators.
  [[nodiscard]] bool has_operator_passes() const {
    return !bluestein_ && !prime_ && kernels_.radix[1].last_apart != nullptr;
  }

  // As `run`, where one side or both are lines apart.
  template <class From, class To>
  void run_apart(const From &source, const To &sink, Real *work) const {
    Upcoming nothing;
    const RadixPasses<Real> &first = kernels_.radix[radices_.front()];
    const RadixPasses<Real> &last = kernels_.radix[radices_.back()];
    const size_t m = first_blocks_;
    if constexpr (std::is_same_v<From, Source<Real>>) {
      first.first[source.packing][coprime_ ? 0 : 1](source, work, m, twiddles_.data(), nothing);
    } else {
      first.first_apart[coprime_ ? 0 : 1](source, work, m, twiddles_.data());
    }
    if (radices_.size() > 2) run_middle(work, nothing);
    if constexpr (std::is_same_v<To, Sink<Real>>) {
      last.last[sink.packing](work, sink, last_blocks_, nothing);
    } else {
      last.last_apart(work, sink, last_blocks_);
    }
  }

  [[nodiscard]] size_t first_radix() const { return radices_.front(); }
  [[nodiscard]] size_t last_radix() const { return radices_.back(); }

  // As `run`, with the caller's own first pass: first(has twiddles, m, twiddles).
  template <class First>
  void run_from(const First &first, const Sink<Real> &sink, Real *work, Upcoming &upcoming) const {
    first(!coprime_, first_blocks_, twiddles_.data());
    if (radices_.size() > 2) run_middle(work, upcoming);
    kernels_.radix[radices_.back()].last[sink.packing](work, sink, last_blocks_, upcoming);
  }

  // And with its own last one: last(blocks).
  template <class Last>
  void run_into(const Source<Real> &source, const Last &last, Real *work,
                Upcoming &upcoming) const {
    kernels_.radix[radices_.front()].first[source.packing][coprime_ ? 0 : 1](
        source, work, first_blocks_, twiddles_.data(), upcoming);
    if (radices_.size() > 2) run_middle(work, upcoming);
    last(last_blocks_);
  }

  // The table of a sink for `run_and_return`.
  template <class OffsetOf>
  [[nodiscard]] Offsets return_offsets(const OffsetOf &offset_of) const {
    return source_offsets([&](size_t index) { return offset_of((n_ - index) % n_); });
  }

  // Transforms backward, multiplies, and transforms forward. The factors' table is that of a
  // backward sink. The way back runs the passes in reverse order, so the two meet in registers.
  void run_and_return(const Source<Real> &source, const Reals<const Real> &factors,
                      const Sink<Real> &sink, Real *work, Upcoming &upcoming) const;

  // Adds the squares of the result to `sums`. `weights` is as for RadixPasses::square.
  void run_and_square(const Source<Real> &source, const Reals<Real> &sums, const Real *weights,
                      Real *work, Upcoming &upcoming) const;

 private:
  class Bluestein;

  void add_return_twiddles();
  // All passes but the last.
  void run_head(const Source<Real> &source, Real *work, Upcoming &upcoming) const;

  void run_middle(Real *work, Upcoming &upcoming) const;

  [[nodiscard]] size_t input_index(size_t slot) const;
  [[nodiscard]] size_t output_index(size_t slot) const;

  const Kernels<Real> &kernels_;
  size_t n_;
  std::vector<size_t> radices_;
  size_t first_blocks_ = 0;  // butterflies in the first pass
  size_t last_blocks_ = 0;
  // The first radix is coprime to the rest, so its pass has no twiddles. `unit_` is then the
  // index that is 1 modulo that radix and 0 modulo the rest.
  bool coprime_ = false;
  size_t unit_ = 0;
  std::vector<Real> twiddles_;
  std::vector<Real> return_twiddles_;  // in the order of use
  std::unique_ptr<PrimePass<Real>> prime_;
  std::unique_ptr<Bluestein> bluestein_;  // in place of the above, for a still larger prime factor
};

// The offsets of elements that are a fixed number of reals apart.
struct Strided {
  size_t stride;
  ptrdiff_t operator()(size_t index) const { return static_cast<ptrdiff_t>(index * stride); }
};

}  // namespace ferry::host
