// W transforms of one length at once, one in each lane.
//
// The first pass reads and the last pass writes through tables of offsets. Those tables hold the
// caller's strides, the digit reversal, the direction (backward is forward with its output
// reversed) and any pruning: several indices may share one zero or unused element.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "host/simd/kernels.hpp"
#include "toolkit/direction.hpp"

namespace ferry::host {

using toolkit::Direction;
using Offsets = std::vector<ptrdiff_t>;

class LineFft {
 public:
  LineFft(const Kernels &kernels, size_t n);
  ~LineFft();
  LineFft(const LineFft &) = delete;
  LineFft &operator=(const LineFft &) = delete;

  [[nodiscard]] size_t length() const { return n_; }

  // In doubles.
  [[nodiscard]] size_t work_size() const;

  // The tables for a Source and a Sink whose element i is at offset_of(i).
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

  // The source is read in full before the sink is written, so they may be the same memory.
  void run(const Source &source, const Sink &sink, double *work) const;

 private:
  class Bluestein;

  [[nodiscard]] size_t input_index(size_t slot) const;
  [[nodiscard]] size_t output_index(size_t slot) const;

  const Kernels &kernels_;
  size_t n_;
  std::vector<size_t> radices_;
  // The first radix is coprime to the rest, so its pass has no twiddles. `unit_` is then the
  // index that is 1 modulo that radix and 0 modulo the rest.
  bool coprime_ = false;
  size_t unit_ = 0;
  std::vector<double> twiddles_;
  std::unique_ptr<Bluestein> bluestein_;  // in place of the above, for a large prime factor
};

// The offsets of elements that are a fixed number of doubles apart.
struct Strided {
  size_t stride;
  ptrdiff_t operator()(size_t index) const { return static_cast<ptrdiff_t>(index * stride); }
};

}  // namespace ferry::host
