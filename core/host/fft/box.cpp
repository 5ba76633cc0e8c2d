// A box goes through memory twice, and all that a call would work out is in the plan's tables.
//
//   rows  <- along x ->  a slab, in scratch  <- along y ->  planes  <- along z ->  spectrum
//
// A *slab* is a few planes, enough for their rows to fill the lanes. A short row is transformed
// where it lies, and longer ones are first turned into the lanes. Two real rows make one complex
// line. Along y and z, neighbouring columns are interleaved elements already. Along z, a whole
// plane counts as one row of columns.
//
// The planes lie in the output. Only complex-to-real, whose output has no room for them, keeps them
// in scratch, and runs from right to left.
#include "host/fft/box.hpp"

#include <bit>
#include <utility>

#include "host/line_batch.hpp"
#include "host/team.hpp"

namespace ferry::host {
namespace {

// Bytes of a spectrum that needs no prefetching.
constexpr size_t fits_in_cache = 300 << 10;

size_t round_up(size_t count, size_t unit) {
  return (count + unit - 1) / unit * unit;
}

// The fewest planes whose rows leave no more than an eighth of the lanes idle. Tiny planes go in
// larger numbers, which spares calls.
size_t planes_in_slab(size_t ny, size_t nz, size_t rows_at_once, size_t plane_bytes) {
  size_t planes = std::clamp<size_t>(std::bit_floor((12 << 10) / plane_bytes), 1, nz);
  while (planes < nz && 7 * round_up(planes * ny, rows_at_once) > 8 * planes * ny) ++planes;
  return planes;
}

// A group of half a cache line finds its other half evicted, if many legs share one set of the
// cache.
template <class Real>
bool crowds_cache(const ferry_fft_desc &desc) {
  return chosen_kernels<Real>().lanes * sizeof(Real) < cache_line &&
         std::cmp_greater(desc.n[2], largest_radix) &&
         desc.spectrum_stride[2] * 2 * sizeof(Real) % 4096 == 0;
}

// The tables of the lines along one axis, for one direction.
struct Tables {
  Offsets from;
  Offsets to;
};

template <class Real>
class BoxFft final : public Transform {
 public:
  explicit BoxFft(const ferry_fft_desc &desc);

  void run(Direction direction, const ferry_work &work) const override;

 private:
  // Where a slab's rows start. The last is repeated, to fill the lanes.
  struct Slab {
    size_t planes;
    size_t groups;  // of the rows that fill the lanes
    Offsets outer;  // in the array whose rows go along x
    Offsets inner;  // in the desk
  };

  // One direction. Strides are in reals.
  struct Way {
    bool is_to_real;
    size_t input_width;
    size_t output_width;
    size_t row_plane;           // from plane to plane, in the array whose rows go along x
    size_t plane;               // the same, for the planes between y and z
    std::array<Slab, 2> slabs;  // any but the last, and the last
    Tables x, y, z;
    Offsets row_order;  // for whole_rows
    Offsets z_to_line;
  };

  // One thread's scratch.
  struct Desk {
    Real *lines;
    Real *halves;
    Real *work;
    Real *slab;
  };

  [[nodiscard]] Way lay_out(const ferry_fft_desc &desc, Direction direction) const;

  [[nodiscard]] size_t element() const { return 2 * lanes_; }
  [[nodiscard]] Turns complex_turns(size_t groups) const {
    return {groups, lanes_, row_, lanes_, row_ * lanes_};
  }
  [[nodiscard]] Turns real_turns(size_t groups) const {
    return {groups, 2 * lanes_, x_.length(), element(), x_.length() * element()};
  }
  [[nodiscard]] size_t rows_at_once() const {
    return (real_ ? 2 : 1) * (has_whole_rows() ? lanes_ / 2 : lanes_);
  }
  [[nodiscard]] bool has_whole_rows() const {
    return x_.length() <= longest_whole_line && kernels_.whole_rows[x_.length()][0] != nullptr;
  }
  [[nodiscard]] size_t slab_plane() const { return y_.length() * pitch_; }
  [[nodiscard]] size_t plane_size() const { return y_.length() * row_; }
  [[nodiscard]] bool is_narrow() const { return row_ < y_.width(); }

  void run_slabs(const Member &member, const Way &way, const Real *input, Real *output,
                 const Desk &desk) const;
  void rows_to_slab(const Way &way, const Slab &slab, const Real *from, const Desk &desk,
                    Upcoming upcoming) const;
  void slab_to_rows(const Way &way, const Slab &slab, Real *to, const Desk &desk,
                    Upcoming upcoming) const;
  void along_x(const Way &way, size_t groups, const Desk &desk, Upcoming &upcoming) const;
  void along_y(const Way &way, size_t planes, const Real *from, Real *to, const Desk &desk,
               Upcoming upcoming) const;
  void along_narrow_y(const Way &way, size_t planes, const Real *from, Real *to,
                      const Desk &desk) const;
  void along_z(const Member &member, const Way &way, const Real *from, Real *to,
               const Desk &desk) const;

  const BatchKernels<Real> &kernels_ = chosen_batch_kernels<Real>();
  size_t lanes_ = chosen_kernels<Real>().lanes;
  bool real_;
  LineBatch<Real> x_;
  LineBatch<Real> y_;
  LineBatch<Real> z_;
  size_t row_;    // reals in a row of the spectrum
  size_t pitch_;  // and from row to row in a slab
  size_t slab_planes_;
  size_t x_groups_;  // that share each call of a kernel along x
  size_t line_size_;
  size_t work_size_;
  int64_t slabs_;
  bool prefetches_;
  std::array<Way, 2> ways_;
  FieldNeeds needs_{};
};

template <class Real>
BoxFft<Real>::BoxFft(const ferry_fft_desc &desc)
    : real_(desc.kind == FERRY_FFT_REAL),
      x_(chosen_kernels<Real>(), desc.n[0], false),
      y_(chosen_kernels<Real>(), desc.n[1], true),
      z_(chosen_kernels<Real>(), desc.n[2], !crowds_cache<Real>(desc)),
      row_(2 * (real_ ? (desc.n[0] / 2) + 1 : desc.n[0])),
      pitch_(round_up(row_, is_narrow() ? y_.width() : lanes_)),
      slab_planes_(
          planes_in_slab(desc.n[1], desc.n[2], rows_at_once(), slab_plane() * sizeof(Real))),
      x_groups_(std::max<size_t>((6 << 10) / (x_.length() * element() * sizeof(Real)), 1)),
      line_size_((std::max(x_groups_ * (x_.length() + 2), z_.length()) + lanes_) * element()),
      work_size_(std::max({x_.work_size(), y_.work_size(), z_.work_size()})),
      slabs_((desc.n[2] + slab_planes_ - 1) / slab_planes_),
      prefetches_(z_.length() * plane_size() * sizeof(Real) > fits_in_cache) {
  // A column's elements must not crowd a few sets of the cache.
  if (pitch_ * sizeof(Real) % 1024 == 0) pitch_ += element();
  ways_ = {lay_out(desc, Direction::forward), lay_out(desc, Direction::backward)};
  needs_ = {.points = static_cast<int64_t>(z_.length() * plane_size() / 2),
            .shared = 0,
            .stages = {Stage{std::max<int64_t>(slabs_, plane_size() / z_.width()),
                             (2 * line_size_) + work_size_ + (slab_planes_ * slab_plane())}}};
}

template <class Real>
BoxFft<Real>::Way BoxFft<Real>::lay_out(const ferry_fft_desc &desc, Direction direction) const {
  const bool forward = direction == Direction::forward;
  const size_t signal_width = real_ ? 1 : 2;
  Way way{};
  way.is_to_real = real_ && !forward;
  way.input_width = forward ? signal_width : 2;
  way.output_width = forward ? 2 : signal_width;
  const int64_t *const row_strides = real_ || forward ? desc.signal_stride : desc.spectrum_stride;
  const size_t column_plane = 2 * (real_ || forward ? desc.spectrum_stride : desc.signal_stride)[2];
  way.row_plane = signal_width * row_strides[2];
  way.plane = way.is_to_real ? round_up(plane_size(), element()) | element() : column_plane;
  way.slabs[0].planes = slab_planes_;
  way.slabs[1].planes = z_.length() - ((slabs_ - 1) * slab_planes_);
  for (Slab &slab : way.slabs) {
    const size_t count = slab.planes * y_.length();
    slab.groups = (count + rows_at_once() - 1) / rows_at_once();
    for (size_t lane = 0; lane < slab.groups * rows_at_once(); ++lane) {
      const size_t row = std::min(lane, count - 1);
      slab.outer.push_back(Strided{way.row_plane}(row / y_.length()) +
                           Strided{signal_width * row_strides[1]}(row % y_.length()));
      slab.inner.push_back(Strided{pitch_}(row));
    }
  }
  const auto tables = [&](const LineBatch<Real> &lines, size_t from, size_t to) {
    return Tables{lines.source_offsets(Strided{from}), lines.sink_offsets(direction, Strided{to})};
  };
  const size_t outer_pitch = is_narrow() ? pitch_ : row_;
  way.x = tables(x_, element(), element());
  way.y = way.is_to_real ? tables(y_, outer_pitch, pitch_) : tables(y_, pitch_, outer_pitch);
  way.z = tables(z_, column_plane, way.plane);
  for (size_t q = 0; q < x_.length(); ++q) {
    way.row_order.push_back(Strided{2}(forward || q == 0 ? q : x_.length() - q));
  }
  way.z_to_line = z_.sink_offsets(direction, Strided{z_.width()});
  return way;
}

template <class Real>
void BoxFft<Real>::along_x(const Way &way, size_t groups, const Desk &desk,
                           Upcoming &upcoming) const {
  x_.run({desk.lines, way.x.from.data(), split}, {desk.lines, way.x.to.data(), split},
         side_by_side(groups, x_.length() * element()), desk.work, upcoming);
}

template <class Real>
void BoxFft<Real>::rows_to_slab(const Way &way, const Slab &slab, const Real *from,
                                const Desk &desk, Upcoming upcoming) const {
  if (has_whole_rows()) {
    kernels_.whole_rows[x_.length()][real_ ? row_from_real : complex_row](
        {from, slab.outer.data()}, {desk.slab, slab.inner.data()}, slab.outer.size(),
        way.row_order.data());
    return;
  }
  for (size_t first = 0; first < slab.groups; first += x_groups_) {
    const size_t groups = std::min(x_groups_, slab.groups - first);
    const ptrdiff_t *const sources = &slab.outer[first * rows_at_once()];
    const ptrdiff_t *const sinks = &slab.inner[first * rows_at_once()];
    if (real_) {
      kernels_.turn_rows({from, sources}, desk.lines, real_turns(groups));
      kernels_.turn_rows({from, sources + lanes_}, desk.lines + lanes_, real_turns(groups));
      along_x(way, groups, desk, upcoming);
      kernels_.separate(desk.lines, x_.length(), groups, desk.halves);
      kernels_.unturn_rows(desk.halves, {desk.slab, sinks}, complex_turns(2 * groups));
    } else {
      kernels_.turn_rows({from, sources}, desk.lines, complex_turns(groups));
      along_x(way, groups, desk, upcoming);
      kernels_.unturn_rows(desk.lines, {desk.slab, sinks}, complex_turns(groups));
    }
  }
}

template <class Real>
void BoxFft<Real>::slab_to_rows(const Way &way, const Slab &slab, Real *to, const Desk &desk,
                                Upcoming upcoming) const {
  if (has_whole_rows()) {
    kernels_.whole_rows[x_.length()][row_to_real](
        {desk.slab, slab.inner.data()}, {to, slab.outer.data()}, slab.outer.size(), nullptr);
    return;
  }
  for (size_t first = 0; first < slab.groups; first += x_groups_) {
    const size_t groups = std::min(x_groups_, slab.groups - first);
    const ptrdiff_t *const sources = &slab.inner[first * rows_at_once()];
    const ptrdiff_t *const sinks = &slab.outer[first * rows_at_once()];
    kernels_.turn_rows({desk.slab, sources}, desk.halves, complex_turns(2 * groups));
    kernels_.join(desk.halves, x_.length(), groups, desk.lines);
    along_x(way, groups, desk, upcoming);
    kernels_.unturn_rows(desk.lines, {to, sinks}, real_turns(groups));
    kernels_.unturn_rows(desk.lines + lanes_, {to, sinks + lanes_}, real_turns(groups));
  }
}

// A row's last group of columns overlaps the one before it.
template <class Real>
void BoxFft<Real>::along_y(const Way &way, size_t planes, const Real *from, Real *to,
                           const Desk &desk, Upcoming upcoming) const {
  if (is_narrow()) {
    along_narrow_y(way, planes, from, to, desk);
    return;
  }
  const auto from_plane = static_cast<ptrdiff_t>(way.is_to_real ? way.plane : slab_plane());
  const auto to_plane = static_cast<ptrdiff_t>(way.is_to_real ? slab_plane() : way.plane);
  const auto run = [&](size_t plane, size_t column, const Groups &groups) {
    y_.run({from + (plane * from_plane) + column, way.y.from.data(), interleaved},
           {to + (plane * to_plane) + column, way.y.to.data(), interleaved}, groups, desk.work,
           upcoming);
  };
  for (size_t plane = 0; plane < planes; ++plane) {
    run(plane, 0, side_by_side(row_ / y_.width(), y_.width()));
  }
  if (row_ % y_.width() != 0) run(0, row_ - y_.width(), {planes, from_plane, to_plane});
}

// Rows that cannot fill the lanes are transformed in the slab, which has zeros beside them.
template <class Real>
void BoxFft<Real>::along_narrow_y(const Way &way, size_t planes, const Real *from, Real *to,
                                  const Desk &desk) const {
  const auto row = static_cast<int64_t>(row_);
  const auto pitch = static_cast<int64_t>(pitch_);
  const auto rows = static_cast<int64_t>(y_.length());
  Upcoming nothing;
  for (size_t plane = 0; plane < planes; ++plane) {
    Real *const inner = desk.slab + (plane * slab_plane());
    const size_t outer = plane * way.plane;
    if (way.is_to_real) kernels_.copy_rows(from + outer, inner, {row, rows, row, pitch, 0});
    y_.run({inner, way.y.from.data(), interleaved}, {inner, way.y.to.data(), interleaved},
           side_by_side(1, 0), desk.work, nothing);
    if (!way.is_to_real) kernels_.copy_rows(inner, to + outer, {row, rows, pitch, row, 0});
  }
}

// A plane's last group of columns overlaps the one before it. In place it must be read first, so
// its result waits in the desk.
template <class Real>
void BoxFft<Real>::along_z(const Member &member, const Way &way, const Real *from, Real *to,
                           const Desk &desk) const {
  const auto groups = static_cast<int64_t>(plane_size() / z_.width());
  const Share share = member.share(groups);
  if (share.is_empty()) return;
  const bool has_rest = share.end == groups && plane_size() % z_.width() != 0;
  const size_t last = plane_size() - z_.width();
  const auto width = static_cast<ptrdiff_t>(z_.width());
  const ptrdiff_t ahead = prefetches_ ? 2 * width : 0;
  Upcoming nothing;
  if (has_rest) {
    z_.run({from + last, way.z.from.data(), interleaved},
           {desk.lines, way.z_to_line.data(), interleaved}, side_by_side(1, 0), desk.work, nothing);
  }
  z_.run({from + (share.begin * width), way.z.from.data(), interleaved, ahead},
         {to + (share.begin * width), way.z.to.data(), interleaved, way.is_to_real ? ahead : 0},
         side_by_side(share.end - share.begin, width), desk.work, nothing);
  if (has_rest) {
    kernels_.copy_rows(
        desk.lines, to + last,
        {width, static_cast<int64_t>(z_.length()), width, static_cast<int64_t>(way.plane), 0});
  }
}

// A slab's first step prefetches its output, and its second step the next slab's input.
template <class Real>
void BoxFft<Real>::run_slabs(const Member &member, const Way &way, const Real *input, Real *output,
                             const Desk &desk) const {
  const Share share = member.share(slabs_);
  if (is_narrow() && !share.is_empty()) std::fill_n(desk.slab, slab_planes_ * slab_plane(), Real{});
  const size_t from_step = slab_planes_ * (way.is_to_real ? way.plane : way.row_plane);
  const size_t to_step = slab_planes_ * (way.is_to_real ? way.row_plane : way.plane);
  for (int64_t index = share.begin; index < share.end; ++index) {
    const Slab &slab = way.slabs[index + 1 == slabs_ ? 1 : 0];
    const Real *const from = input + (index * from_step);
    Real *const to = output + (index * to_step);
    Upcoming in_x;
    Upcoming in_y;
    if (prefetches_) {
      const size_t reals = slab.planes * plane_size();
      const size_t x_visits = slab.groups * x_.visits();
      const size_t y_visits = slab.planes * round_up(row_, element()) / element() * y_.visits();
      in_x = way.is_to_real ? Upcoming::spread(from, from_step, reals, x_visits)
                            : Upcoming::spread(to, 0, reals, x_visits);
      in_y = way.is_to_real ? Upcoming::spread(to, 0, reals, y_visits)
                            : Upcoming::spread(from, from_step, reals, y_visits);
    }
    if (way.is_to_real) {
      along_y(way, slab.planes, from, desk.slab, desk, in_y);
      slab_to_rows(way, slab, to, desk, in_x);
    } else {
      rows_to_slab(way, slab, from, desk, in_x);
      along_y(way, slab.planes, desk.slab, to, desk, in_y);
    }
  }
}

template <class Real>
void BoxFft<Real>::run(Direction direction, const ferry_work &work) const {
  const Way &way = ways_[direction == Direction::forward ? 0 : 1];
  FieldNeeds needs = needs_;
  if (way.is_to_real) needs.shared = z_.length() * way.plane;
  for_each_field<Real>(work.count, needs,
                       [&](const Member &member, int64_t field, Real *planes, Real *own) {
                         const Desk desk{own, own + line_size_, own + (2 * line_size_),
                                         own + (2 * line_size_) + work_size_};
                         const Real *const input = input_field<Real>(work, field, way.input_width);
                         Real *const output = output_field<Real>(work, field, way.output_width);
                         if (way.is_to_real) {
                           along_z(member, way, input, planes, desk);
                           member.barrier();
                           run_slabs(member, way, planes, output, desk);
                         } else {
                           run_slabs(member, way, input, output, desk);
                           member.barrier();
                           along_z(member, way, output, output, desk);
                         }
                       });
}

}  // namespace

template <class Real>
std::unique_ptr<Transform> make_box_fft(const ferry_fft_desc &desc) {
  if (desc.rank != 3 || (desc.flags & FERRY_FFT_IDLE_LAST) != 0) return nullptr;
  const bool real = desc.kind == FERRY_FFT_REAL;
  const int64_t row = real ? (desc.n[0] / 2) + 1 : desc.n[0];
  const bool is_contiguous = desc.signal_stride[0] == 1 && desc.spectrum_stride[0] == 1 &&
                             (real || desc.signal_stride[1] == row) &&
                             desc.spectrum_stride[1] == row;
  // The least lengths fill half the lanes along x, and all of them along z. A plane must stay in
  // cache, beside the next.
  const bool has_size = desc.n[0] >= 8 && std::ranges::min(desc.n) >= 4 &&
                        std::ranges::max(desc.n) <= 256 &&
                        row * desc.n[1] * 2 * sizeof(Real) <= (256 << 10);
  if (!is_contiguous || !has_size || chosen_batch_kernels<Real>().turn_rows == nullptr)
    return nullptr;
  return std::make_unique<BoxFft<Real>>(desc);
}

template std::unique_ptr<Transform> make_box_fft<float>(const ferry_fft_desc &);
template std::unique_ptr<Transform> make_box_fft<double>(const ferry_fft_desc &);

}  // namespace ferry::host
