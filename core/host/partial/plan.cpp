// The transforms of ferry/partial.h along one or two axes, with no pass of its own to transpose.
//
//   signal (lines, y, z)  <->  spectrum (y, z, lines)
//
// A *column* is one complex line or two real ones (pairs.hpp), and a *strip* is W columns, side by
// side in the signal. Forward, a strip is transformed along y, and with one axis it is then done.
// With two it is turned, so that lanes run along ky. Each of its columns is then transformed along
// z into a slab that stays in the cache, and leaves from there. Backward mirrors this.
#include "host/line_fft.hpp"
#include "host/partial/pairs.hpp"
#include "host/simd/choice.hpp"
#include "host/team.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

template <class Real>
class Partial final : public Transform {
 public:
  Partial(const Kernels<Real> &kernels, const ferry_partial_desc &desc, size_t ny, size_t nz)
      : kernels_(kernels),
        element_(kernels.element_size()),
        is_real_(desc.kind == FERRY_FFT_REAL),
        lines_(desc.lines),
        row_size_(lines_ * (is_real_ ? 1 : 2)),
        y_(kernels, ny),
        z_(kernels, nz),
        bands_((ny + kernels.lanes - 1) / kernels.lanes),
        rows_size_(bands_ * kernels.lanes * element_),
        // Odd numbers of elements, so that bands and rows fall in different cache sets.
        band_stride_(((nz * kernels.lanes) | 1U) * element_),
        slab_pitch_((bands_ | 1U) * element_),
        from_signal_(y_.source_offsets(Strided{row_size_})),
        to_signal_(y_.sink_offsets(Direction::backward, Strided{row_size_})),
        from_tail_(y_.source_offsets(Strided{element_})),
        to_tail_(y_.sink_offsets(Direction::backward, Strided{element_})),
        from_rows_(y_.source_offsets([&](size_t k) { return in_rows(k); })),
        to_rows_(y_.sink_offsets(Direction::forward, [&](size_t k) { return in_rows(k); })),
        from_band_(z_.source_offsets(Strided{kernels.lanes * element_})),
        to_band_(z_.sink_offsets(Direction::backward, Strided{kernels.lanes * element_})),
        from_slab_(z_.source_offsets(Strided{slab_pitch_})),
        to_slab_(z_.sink_offsets(Direction::forward, Strided{slab_pitch_})) {}

  void run(Direction direction, const ferry_work &work) const override {
    const auto planes = static_cast<int64_t>(z_.length());
    const auto strips = static_cast<int64_t>((row_size_ + element_ - 1) / element_);
    FieldNeeds needs{.points = static_cast<int64_t>(element_ * cells()),
                     .shared = is_flat() ? 0 : bands_ * band_stride_,
                     .stages = {Stage{planes, rows_size_ + y_.work_size()}}};
    if (!is_flat()) {
      needs.stages[1] = {static_cast<int64_t>(kernels_.lanes), slab_size() + z_.work_size()};
    }
    for_each_field<Real>(work.count * strips, needs,
                         [&](const Member &member, int64_t item, Real *bands, Real *own) {
                           const int64_t field = item / strips;
                           const StripJob strip{member, static_cast<size_t>(item % strips), bands,
                                                own, static_cast<Real>(work.scale)};
                           const int64_t width = is_real_ ? 1 : 2;
                           if (direction == Direction::forward) {
                             forward(strip, input_field<Real>(work, field, width),
                                     output_field<Real>(work, field, 2));
                           } else {
                             backward(strip, input_field<Real>(work, field, 2),
                                      output_field<Real>(work, field, width));
                           }
                         });
  }

 private:
  // A team's work on one strip.
  struct StripJob {
    Member member;
    size_t index;
    Real *bands;  // turned, as [band][z][column]
    Real *own;
    Real scale;
  };

  [[nodiscard]] bool is_flat() const { return z_.length() == 1; }
  [[nodiscard]] size_t cells() const { return y_.length() * z_.length(); }
  [[nodiscard]] size_t slab_size() const { return z_.length() * slab_pitch_; }
  [[nodiscard]] size_t reals_in(const StripJob &strip) const {
    return std::min(element_, row_size_ - (strip.index * element_));
  }
  [[nodiscard]] Share my_columns(const StripJob &strip) const {
    return strip.member.share((reals_in(strip) + 1) / 2);
  }

  // Rows to be turned stand in the order that makes a slab's element hold consecutive values of k.
  [[nodiscard]] ptrdiff_t in_rows(size_t k) const {
    const size_t lanes = is_flat() ? 1 : kernels_.lanes;
    return Strided{element_}((k / lanes * lanes) + lane_of_value(k % lanes, lanes));
  }
  [[nodiscard]] Packing rows_packing() const { return is_flat() ? interleaved : split; }

  // The rows that come next: those of the next plane, or else of a later strip.
  [[nodiscard]] ptrdiff_t ahead() const {
    return static_cast<ptrdiff_t>(is_flat() ? 2 * element_ : y_.length() * row_size_);
  }

  [[nodiscard]] PairShape pair_shape() const {
    return {y_.length(), z_.length(), is_flat() ? kernels_.lanes : 1, slab_pitch_ / 2};
  }

  // A column's first spectrum, and its second if it has one.
  template <class Number>
  [[nodiscard]] std::array<Number *, 2> spectra_of(const StripJob &strip, size_t column,
                                                   Number *spectrum) const {
    const size_t line = ((strip.index * kernels_.lanes) + column) * (is_real_ ? 2 : 1);
    Number *const first = spectrum + (2 * line * cells());
    return {first, is_real_ && line + 1 < lines_ ? first + (2 * cells()) : nullptr};
  }

  void forward(const StripJob &strip, const Real *signal, Real *spectrum) const {
    Real *const rows = strip.own;
    const Share planes = strip.member.share(z_.length());
    if (!planes.is_empty() && !is_flat()) std::fill_n(rows, rows_size_, Real{});
    for (int64_t z = planes.begin; z < planes.end; ++z) {
      const Real *const first = signal + (z * y_.length() * row_size_) + (strip.index * element_);
      Source<Real> source{first, from_signal_.data(), interleaved, ahead()};
      if (reals_in(strip) < element_) {
        std::fill_n(rows, rows_size_, Real{});
        copy_rows(strip, first, row_size_, rows, element_);
        source = {rows, from_tail_.data(), interleaved};
      }
      y_.run(source, {rows, to_rows_.data(), rows_packing()}, rows + rows_size_);
      if (is_flat()) continue;
      kernels_.turn_complex[interleaved](rows, strip.bands + (z * kernels_.lanes * element_),
                                         bands_, band_stride_);
    }
    strip.member.barrier();
    const Share columns = my_columns(strip);
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      const auto [a, b] = spectra_of(strip, column, spectrum);
      for (size_t band = 0; !is_flat() && band < bands_; ++band) {
        z_.run(
            {strip.bands + (band * band_stride_) + (column * element_), from_band_.data(), split},
            {strip.own + (band * element_), to_slab_.data(), interleaved}, strip.own + slab_size());
      }
      const Real *const z = strip.own + (is_flat() ? 2 * column : 0);
      if (is_real_) {
        separate_pair(pair_shape(), z, strip.scale, a, b);
      } else {
        for_each_cell(pair_shape(), [z, to = a, scale = strip.scale](size_t at, size_t cell) {
          store_value(load_value(z, at) * scale, to, cell);
        });
      }
    }
  }

  // Lanes never mix, so spare ones need only hold numbers that are quick to work on.
  void backward(const StripJob &strip, const Real *spectrum, Real *signal) const {
    const Share columns = my_columns(strip);
    if (!columns.is_empty() && (is_flat() ? reals_in(strip) < element_ : true)) {
      std::fill_n(strip.own, is_flat() ? rows_size_ : slab_size(), Real{});
    }
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      const auto [a, b] = spectra_of(strip, column, spectrum);
      Real *const z = strip.own + (is_flat() ? 2 * column : 0);
      if (is_real_) {
        join_pair(pair_shape(), a, b, strip.scale, z);
      } else {
        for_each_cell(pair_shape(), [z, from = a, scale = strip.scale](size_t at, size_t cell) {
          store_value(load_value(from, cell) * scale, z, at);
        });
      }
      for (size_t band = 0; !is_flat() && band < bands_; ++band) {
        z_.run({strip.own + (band * element_), from_slab_.data(), interleaved},
               {strip.bands + (band * band_stride_) + (column * element_), to_band_.data(), split},
               strip.own + slab_size());
      }
    }
    strip.member.barrier();
    Real *const rows = strip.own;
    const Share planes = strip.member.share(z_.length());
    for (int64_t z = planes.begin; z < planes.end; ++z) {
      if (!is_flat()) unturn(strip, z, rows);
      Real *const first = signal + (z * y_.length() * row_size_) + (strip.index * element_);
      const bool is_tail = reals_in(strip) < element_;
      y_.run({rows, from_rows_.data(), rows_packing()},
             is_tail ? Sink<Real>{rows, to_tail_.data(), interleaved}
                     : Sink<Real>{first, to_signal_.data(), interleaved, ahead()},
             rows + rows_size_);
      if (is_tail) copy_rows(strip, rows, element_, first, row_size_);
    }
  }

  void unturn(const StripJob &strip, size_t z, Real *rows) const {
    Real *const blocks = strip.bands + (z * kernels_.lanes * element_);
    const size_t used = (reals_in(strip) + 1) / 2 * element_;
    for (size_t band = 0; used < kernels_.lanes * element_ && band < bands_; ++band) {
      Real *const block = blocks + (band * band_stride_);
      std::fill(block + used, block + (kernels_.lanes * element_), Real{});
    }
    kernels_.unturn_complex[interleaved](blocks, rows, bands_, band_stride_);
  }

  // The last strip may be short, and then goes through a padded copy.
  void copy_rows(const StripJob &strip, const Real *from, size_t from_pitch, Real *to,
                 size_t to_pitch) const {
    const size_t reals = reals_in(strip);
    for (size_t y = 0; y < y_.length(); ++y) {
      std::copy_n(from + (y * from_pitch), reals, to + (y * to_pitch));
    }
  }

  const Kernels<Real> &kernels_;
  size_t element_;
  bool is_real_;
  size_t lines_;
  size_t row_size_;  // reals from one y of the signal to the next
  LineFft<Real> y_;
  LineFft<Real> z_;
  size_t bands_;  // groups of W values of ky
  size_t rows_size_;
  size_t band_stride_;
  size_t slab_pitch_;
  Offsets from_signal_;
  Offsets to_signal_;
  Offsets from_tail_;
  Offsets to_tail_;
  Offsets from_rows_;
  Offsets to_rows_;
  Offsets from_band_;
  Offsets to_band_;
  Offsets from_slab_;
  Offsets to_slab_;
};

}  // namespace

// What it declines, the core composes from the plain FFT, which suits long lines.
std::unique_ptr<Transform> make_transform(const ferry_partial_desc &desc) {
  constexpr int64_t longest = 4096;
  std::vector<size_t> n;
  std::ranges::copy_if(desc.n, std::back_inserter(n), [](int64_t length) { return length > 1; });
  const bool fits = n.size() <= 2 && std::ranges::max(desc.n) <= longest;
  const bool is_sticks = n.size() <= 1 && desc.kind == FERRY_FFT_COMPLEX && desc.map != nullptr &&
                         desc.map->mirror == nullptr;
  if (!fits || (desc.map != nullptr && !is_sticks)) {
    throw toolkit::Failure(FERRY_UNSUPPORTED, "no fused kernel takes this partial transform");
  }
  n.resize(2, 1);
  if (is_sticks) return make_mapped_sticks(desc, n[0]);
  return toolkit::with_precision(desc, [&]<class Real>(Real) -> std::unique_ptr<Transform> {
    return std::make_unique<Partial<Real>>(chosen_kernels<Real>(), desc, n[0], n[1]);
  });
}

}  // namespace ferry::host
