#include "host/fft/long_line.hpp"

#include <limits>
#include <vector>

#include "host/complex_value.hpp"
#include "host/line_fft.hpp"
#include "host/radices.hpp"
#include "toolkit/roots.hpp"

namespace ferry::host {
namespace {

size_t in_groups(size_t count, size_t lanes) {
  return (count + lanes - 1) / lanes;
}

struct Split {
  size_t rows;
  size_t columns;
  double cost;
};

// Spare lanes are waste, and a longer transform runs further from the L1 cache.
Split best_split(size_t n, size_t lanes) {
  const auto cost = [&](size_t length, size_t count) {
    return line_cost(length) * static_cast<double>(in_groups(count, lanes)) *
           (1 + (static_cast<double>(length * lanes) / 8192));
  };
  Split best{.rows = 1, .columns = n, .cost = std::numeric_limits<double>::infinity()};
  for (size_t rows = 2; rows * rows <= n; ++rows) {
    if (n % rows != 0) continue;
    const double total = cost(rows, n / rows) + cost(n / rows, rows);
    if (total < best.cost) best = {.rows = rows, .columns = n / rows, .cost = total};
  }
  return best;
}

// The line as a table of R rows and C columns, with x[r C + c] in row r and column c:
//
//   X[k + R l] = sum over c of exp(-2 pi i c l / C) exp(-2 pi i c k / n) DFT(column c)[k]
//
// A *strip* of W columns is transformed, multiplied by the middle factor and turned, so that lanes
// run along k. Each *band* of W values of k is then transformed along c.
template <class Real>
class SplitLine final : public LongLine<Real> {
 public:
  SplitLine(const Kernels<Real> &kernels, const Split &split)
      : kernels_(kernels),
        element_(kernels.element_size()),
        down_(kernels, split.rows),
        across_(kernels, split.columns),
        strips_(in_groups(split.columns, kernels.lanes)),
        bands_(in_groups(split.rows, kernels.lanes)),
        // An odd number of elements, so that bands fall in different cache sets.
        band_stride_(((strips_ * kernels.lanes) | 1U) * element_),
        buffer_size_(std::max(bands_ * kernels.lanes, split.columns) * element_),
        from_line_(down_.source_offsets(Strided{2 * split.columns})),
        from_buffer_(down_.source_offsets(Strided{element_})),
        from_band_(across_.source_offsets(Strided{element_})) {
    for (const Direction direction : {Direction::forward, Direction::backward}) {
      sinks_.push_back(
          {.strip = down_.sink_offsets(direction, [&](size_t k) { return in_strip(k); }),
           .line = across_.sink_offsets(direction, Strided{2 * split.rows}),
           .buffer = across_.sink_offsets(direction, Strided{element_})});
    }
    make_twists();
  }

  [[nodiscard]] PassNeeds needs() const override {
    return {.stage = {static_cast<int64_t>(std::max(strips_, bands_)),
                      buffer_size_ + std::max(down_.work_size(), across_.work_size())},
            .shared = bands_ * band_stride_};
  }

  void run(const Member &member, Direction direction, const Line<const Real> &from,
           const Line<Real> &to, Real *shared, Real *own) const override {
    const Share strips = member.share(strips_);
    for (int64_t strip = strips.begin; strip < strips.end; ++strip) {
      run_strip(strip, direction, from, shared, own);
    }
    member.barrier();
    const Share bands = member.share(bands_);
    for (int64_t band = bands.begin; band < bands.end; ++band) {
      run_band(band, direction, shared, to, own);
    }
  }

 private:
  struct Sinks {
    Offsets strip;
    Offsets line;
    Offsets buffer;
  };

  // Rows stand in the order that makes a band's interleaved element hold consecutive values of k.
  [[nodiscard]] ptrdiff_t in_strip(size_t k) const {
    const size_t lanes = kernels_.lanes;
    return Strided{element_}((k / lanes * lanes) + lane_of_value(k % lanes, lanes));
  }

  // The spare rows of the last band repeat the last row.
  void make_twists() {
    const size_t lanes = kernels_.lanes;
    const size_t rows = bands_ * lanes;
    fine_.resize(rows * element_);
    coarse_.resize(2 * rows * strips_);
    for (size_t k = 0; k < rows; ++k) {
      const auto root = [&](size_t column) {
        return toolkit::root_of_unity(std::min(k, down_.length() - 1) * column,
                                      down_.length() * across_.length());
      };
      for (size_t lane = 0; lane < lanes; ++lane) {
        const toolkit::Root w = root(value_in_lane(lane, lanes));
        fine_[in_strip(k) + lane] = static_cast<Real>(w.re);
        fine_[in_strip(k) + lanes + lane] = static_cast<Real>(w.im);
      }
      for (size_t strip = 0; strip < strips_; ++strip) {
        const toolkit::Root w = root(strip * lanes);
        store_value(ComplexValue<Real>{static_cast<Real>(w.re), static_cast<Real>(w.im)},
                    coarse_.data(), (strip * rows) + (in_strip(k) / element_));
      }
    }
  }

  // Values `first` and on, of which the spare lanes repeat the last below `end`.
  template <class Number>
  [[nodiscard]] Lines<Number> lanes_from(const Line<Number> &line, size_t first, size_t end) const {
    Lines<Number> lines{};
    for (size_t lane = 0; lane < kernels_.lanes; ++lane) {
      lines[lane] = line.at(std::min(first + lane, end - 1));
    }
    return lines;
  }

  // A line that fits the L2 cache gains nothing from prefetching.
  [[nodiscard]] ptrdiff_t ahead() const {
    return bands_ * band_stride_ * sizeof(Real) > (128U << 10) ? Strided{element_}(2) : 0;
  }

  void run_strip(size_t strip, Direction direction, const Line<const Real> &from, Real *turned,
                 Real *buffer) const {
    const bool forward = direction == Direction::forward;
    const size_t first = strip * kernels_.lanes;
    const size_t columns = across_.length();
    Source<Real> source{from.at(first), from_line_.data(), interleaved, ahead()};
    if (from.stride != 2 || first + kernels_.lanes > columns) {
      kernels_.pack({lanes_from(from, first, columns).data()}, from.stride * columns, buffer,
                    down_.length());
      source = {buffer, from_buffer_.data(), interleaved};
    }
    down_.run(source, {buffer, sinks_[forward ? 0 : 1].strip.data(), split}, buffer + buffer_size_);
    const size_t rows = bands_ * kernels_.lanes;
    for (size_t k = down_.length(); k < rows; ++k) {
      std::copy_n(buffer + in_strip(down_.length() - 1), element_, buffer + in_strip(k));
    }
    kernels_.twist_and_turn(buffer,
                            {fine_.data(), &coarse_[2 * rows * strip], Real(forward ? 1 : -1)},
                            turned + (first * element_), bands_, band_stride_);
  }

  void run_band(size_t band, Direction direction, const Real *turned, const Line<Real> &to,
                Real *buffer) const {
    const Sinks &sinks = sinks_[direction == Direction::forward ? 0 : 1];
    const size_t first = band * kernels_.lanes;
    const size_t rows = down_.length();
    const Source<Real> source{turned + (band * band_stride_), from_band_.data(), split};
    Upcoming next_band =
        Upcoming::spread(source.base, band_stride_, ahead() != 0 ? across_.length() * element_ : 0,
                         across_.visits());
    if (to.stride == 2 && first + kernels_.lanes <= rows) {
      across_.run(source, {to.at(first), sinks.line.data(), interleaved, ahead()},
                  buffer + buffer_size_, next_band);
      return;
    }
    across_.run(source, {buffer, sinks.buffer.data(), interleaved}, buffer + buffer_size_,
                next_band);
    kernels_.unpack(buffer, {lanes_from(to, first, rows).data()}, to.stride * rows,
                    across_.length());
  }

  const Kernels<Real> &kernels_;
  size_t element_;
  LineFft<Real> down_;
  LineFft<Real> across_;
  size_t strips_;
  size_t bands_;
  size_t band_stride_;
  size_t buffer_size_;
  Offsets from_line_;
  Offsets from_buffer_;
  Offsets from_band_;
  std::vector<Sinks> sinks_;  // forward, then backward
  std::vector<Real> fine_;    // the middle factor within a strip
  std::vector<Real> coarse_;  // and for each strip's first column
};

// Bluestein's algorithm, as in line_fft.cpp, for a length that has no good split.
template <class Real>
class ChirpLine final : public LongLine<Real> {
 public:
  ChirpLine(const Kernels<Real> &kernels, int64_t n, const Split &padded)
      : kernels_(kernels),
        n_(n),
        length_(static_cast<int64_t>(padded.rows * padded.columns)),
        padded_(kernels, padded),
        chirp_(2 * n),
        filter_(2 * length_) {
    for (int64_t j = 0; j < n; ++j) {
      const auto square = static_cast<int64_t>(__int128_t{j} * j % (__int128_t{2} * n));
      const toolkit::Root w = toolkit::root_of_unity(square, 2 * n);
      const ComplexValue<Real> chirp{static_cast<Real>(w.re), static_cast<Real>(w.im)};
      store_value(chirp, chirp_.data(), j);
      for (const int64_t at : {j, (length_ - j) % length_}) {
        store_value(conjugate(chirp), filter_.data(), at);
      }
    }
    const PassNeeds needs = padded_.needs();
    const Scratch<Real> scratch(needs.shared + needs.stage.work);
    padded_.run({}, Direction::forward, {filter_.data()}, {filter_.data()}, scratch.data(),
                scratch.data() + needs.shared);
    for (Real &part : filter_) part /= static_cast<Real>(length_);
  }

  [[nodiscard]] PassNeeds needs() const override {
    return {.stage = padded_.needs().stage, .shared = room_for(length_) + padded_.needs().shared};
  }

  void run(const Member &member, Direction direction, const Line<const Real> &from,
           const Line<Real> &to, Real *line, Real *own) const override {
    const auto transform = [&](Direction way) {
      member.barrier();
      padded_.run(member, way, {line}, {line}, line + room_for(length_), own);
      member.barrier();
    };
    const Share points = member.share(n_);
    for (int64_t j = points.begin; j < points.end; ++j) {
      store_value(times(load_value(from.at(j), 0), load_value(chirp_.data(), j)), line, j);
    }
    const Share zeros = member.share(length_ - n_);
    std::fill(line + (2 * (n_ + zeros.begin)), line + (2 * (n_ + zeros.end)), Real{});
    transform(Direction::forward);
    const Share cells = member.share(length_);
    Real *const mine = line + (2 * cells.begin);
    kernels_.pointwise[FERRY_TIMES_COMPLEX](
        {mine, mine, filter_.data() + (2 * cells.begin), 0, 0, 0, 0, 1},
        {cells.end - cells.begin, 1, 0, 0, 0});
    transform(Direction::backward);
    for (int64_t k = points.begin; k < points.end; ++k) {
      store_value(times(load_value(line, k), load_value(chirp_.data(), k)),
                  to.at(direction == Direction::forward || k == 0 ? k : n_ - k), 0);
    }
  }

 private:
  const Kernels<Real> &kernels_;
  int64_t n_;
  int64_t length_;
  SplitLine<Real> padded_;
  std::vector<Real> chirp_;
  std::vector<Real> filter_;
};

}  // namespace

template <class Real>
std::shared_ptr<const LongLine<Real>> make_long_line(const Kernels<Real> &kernels, size_t n) {
  const Split direct = best_split(n, kernels.lanes);
  const Split padded = best_split(fast_length((2 * n) - 1), kernels.lanes);
  if (direct.cost <= 3 * padded.cost) return std::make_shared<SplitLine<Real>>(kernels, direct);
  return std::make_shared<ChirpLine<Real>>(kernels, n, padded);
}

template std::shared_ptr<const LongLine<float>> make_long_line(const Kernels<float> &, size_t);
template std::shared_ptr<const LongLine<double>> make_long_line(const Kernels<double> &, size_t);

}  // namespace ferry::host
