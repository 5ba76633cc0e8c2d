#include "host/pw/band_lanes.hpp"

#include <span>
#include <utility>

#include "host/complex_value.hpp"
#include "host/pw/density_loop.hpp"
#include "host/radices.hpp"

namespace ferry::host {
namespace {

// An odd number of elements, so that a stride of them meets every set of the cache.
size_t pitch_for(size_t elements, size_t element) {
  return ((elements + 2) | 1U) * element;
}

template <class Real>
bool has_whole_rows(const std::array<int64_t, 3> &n, const Reach &reach) {
  const BatchKernels<Real> &kernels = chosen_batch_kernels<Real>();
  return std::cmp_less_equal(std::max(n[0], n[1]), longest_whole_line) &&
         std::cmp_less_equal(4 * reach[0], n[0]) && kernels.whole_and_return[n[0]] != nullptr &&
         kernels.whole[n[1]] != nullptr;
}

}  // namespace

// A group's sticks should stay in the last cache, and a plane in the one before it. With AVX2 and
// doubles, the limits are a wave function's sphere on 69^3.
template <class Real>
std::unique_ptr<BandLanes<Real>> BandLanes<Real>::make(const Kernels<Real> &kernels,
                                                       const toolkit::MillerList &list,
                                                       const std::array<int64_t, 2> &allocated,
                                                       const Reach &reach) {
  const auto &n = list.n();
  const auto bytes = static_cast<int64_t>(kernels.element_size() * sizeof(Real));
  const auto is_fast = [](int64_t length) {
    return length <= 512 && !choose_radices(length).empty();
  };
  if (kernels.radix[1].last_apart == nullptr || !std::ranges::all_of(n, is_fast) ||
      n[0] * n[1] * n[2] * bytes > (20 << 20) || list.size() * bytes > (2 << 20))
    return nullptr;
  auto lanes = std::make_unique<BandLanes>(kernels, list, allocated, reach);
  return lanes->sticks_size() * sizeof(Real) <= (5 << 20) ? std::move(lanes) : nullptr;
}

template <class Real>
BandLanes<Real>::BandLanes(const Kernels<Real> &kernels, const toolkit::MillerList &list,
                           const std::array<int64_t, 2> &allocated, const Reach &reach)
    : kernels_(kernels),
      lanes_(static_cast<int64_t>(kernels.lanes)),
      element_(kernels.element_size()),
      allocated_(allocated),
      packing_(has_whole_rows<Real>(list.n(), reach) ? interleaved : split),
      x_(kernels, list.n()[0], true),
      y_(kernels, list.n()[1], packing_ == interleaved),
      z_(kernels, list.n()[2], packing_ == interleaved),
      x_packing_(packing_ == interleaved ? interleaved : x_.packing_within(reach[0])),
      y_packing_(packing_ == interleaved ? interleaved : y_.packing_within(reach[1])),
      line_size_(std::ranges::max(list.n()) * element_) {
  const size_t nx = x_.length();
  const size_t ny = y_.length();
  // First each stick's length, and then its number. Those of a column are consecutive.
  std::vector<uint32_t> stick_at(nx * ny);
  const auto stick_of = [&](const toolkit::Cell &cell) -> uint32_t & {
    return stick_at[(cell[0] * ny) + cell[1]];
  };
  for (int64_t g = 0; g < list.size(); ++g) ++stick_of(list[g]);
  constexpr uint32_t none = UINT32_MAX;
  std::vector<uint32_t> column_at(nx, none);
  stick_starts_ = {0};
  for (size_t at = 0; at < stick_at.size(); ++at) {
    const uint32_t length = std::exchange(stick_at[at], none);
    if (length == 0) continue;
    stick_starts_.push_back(stick_starts_.back() + length);
    stick_at[at] = sticks_++;
    if (column_at[at / ny] == none) column_at[at / ny] = columns_++;
  }
  entries_.resize(list.size());
  std::vector<uint32_t> next = stick_starts_;
  for (uint32_t g = 0; g < list.size(); ++g) {
    const toolkit::Cell cell = list[g];
    entries_[next[stick_of(cell)]++] = {g, static_cast<uint32_t>(cell[2] * element_)};
  }

  stick_pitch_ = pitch_for(sticks_, element_);
  row_pitch_ = pitch_for(columns_, element_);
  const auto offset = [&](uint32_t number, size_t stand_in) {
    return static_cast<ptrdiff_t>((number != none ? number : stand_in) * element_);
  };
  from_line_ = z_.source_offsets(Strided{element_});
  to_line_ = z_.sink_offsets(Direction::forward, Strided{element_});
  z_from_sticks_ = z_.source_offsets(Strided{stick_pitch_});
  z_to_sticks_ = z_.sink_offsets(Direction::backward, Strided{stick_pitch_});
  // These two give the k of each slot.
  const Offsets read_order = y_.source_offsets(Strided{1});
  const Offsets write_order = y_.sink_offsets(Direction::forward, Strided{1});
  y_from_sticks_.reserve(columns_ * ny);
  y_to_sticks_.reserve(columns_ * ny);
  for (size_t h = 0; h < nx; ++h) {
    for (size_t slot = 0; slot < ny && column_at[h] != none; ++slot) {
      y_from_sticks_.push_back(offset(stick_at[(h * ny) + read_order[slot]], sticks_));
      y_to_sticks_.push_back(offset(stick_at[(h * ny) + write_order[slot]], sticks_ + 1));
    }
  }
  y_from_plane_ = y_.source_offsets(Strided{row_pitch_});
  y_to_plane_ = y_.sink_offsets(Direction::backward, Strided{row_pitch_});
  from_row_ = x_.source_offsets([&](size_t h) { return offset(column_at[h], columns_); });
  back_to_row_ = x_.return_offsets([&](size_t h) { return offset(column_at[h], columns_ + 1); });
  to_factors_ = x_.sink_offsets(Direction::backward, Strided{1});
  to_sums_ = x_.sink_offsets(Direction::backward, Strided{kernels.lanes});
  if (packing_ == interleaved) {
    for (const uint32_t column : column_at) {
      whole_row_from_.push_back(offset(column, columns_));
      whole_row_to_.push_back(offset(column, columns_ + 1));
    }
  }
}

template <class Real>
bool BandLanes<Real>::suits(int64_t bands) const {
  return 8 * bands >= 7 * groups(bands) * lanes_;
}

// The lanes that have no band hold zeros.
template <class Real>
void BandLanes<Real>::load_sticks(const Member &member, const Real *lists, int64_t distance,
                                  int64_t bands, Real *sticks, const Desk &desk) const {
  const auto next_stick = static_cast<ptrdiff_t>(element_);
  const Share planes = member.share(static_cast<int64_t>(z_.length()));
  for (int64_t z = planes.begin; z < planes.end; ++z)
    std::fill_n(sticks + (z * stick_pitch_) + (sticks_ * element_), element_, Real{});
  const Share share = member.share(static_cast<int64_t>(sticks_));
  for (int64_t stick = share.begin; stick < share.end; ++stick) {
    const std::span entries(&entries_[stick_starts_[stick]],
                            stick_starts_[stick + 1] - stick_starts_[stick]);
    std::fill_n(desk.line, z_.length() * element_, Real{});
    for (int64_t band = 0; band < bands; ++band) {
      const Real *const list = lists + (2 * band * distance);
      Real *const line = desk.line + (2 * band);
      for (const Entry &entry : entries)
        store_value(load_value(list, entry.g), line + entry.place, 0);
    }
    z_.run({desk.line, from_line_.data(), interleaved},
           {sticks + (stick * element_), z_to_sticks_.data(), packing_, next_stick}, desk.work);
  }
}

template <class Real>
void BandLanes<Real>::store_sticks(const Member &member, const Real *sticks,
                                   const ferry_apply_args &args, const Group &group, Real scale,
                                   const Desk &desk) const {
  const auto keep = static_cast<Real>(args.keep);
  const auto *const diagonal = static_cast<const Real *>(args.diagonal);
  const Share share = member.share(static_cast<int64_t>(sticks_));
  for (int64_t stick = share.begin; stick < share.end; ++stick) {
    const std::span entries(&entries_[stick_starts_[stick]],
                            stick_starts_[stick + 1] - stick_starts_[stick]);
    z_.run({sticks + (stick * element_), z_from_sticks_.data(), packing_},
           {desk.line, to_line_.data(), interleaved}, desk.work);
    for (int64_t band = 0; band < group.bands; ++band) {
      const Real *const input =
          static_cast<const Real *>(args.input) + (2 * (group.first + band) * args.input_distance);
      Real *const output =
          static_cast<Real *>(args.output) + (2 * (group.first + band) * args.output_distance);
      const Real *const line = desk.line + (2 * band);
      for (const Entry &entry : entries) {
        ComplexValue<Real> value = load_value(line + entry.place, 0) * scale;
        if (keep != 0) value += load_value(output, entry.g) * keep;
        if (diagonal != nullptr) value += load_value(input, entry.g) * diagonal[entry.g];
        store_value(value, output, entry.g);
      }
    }
  }
}

template <class Real>
void BandLanes<Real>::prepare(const Desk &desk) const {
  for (size_t y = 0; y < y_.length(); ++y)
    std::fill_n(desk.plane + (y * row_pitch_) + (columns_ * element_), element_, Real{});
}

template <class Real>
void BandLanes<Real>::open_plane(const Real *sticks, const Desk &desk) const {
  for (size_t column = 0; column < columns_; ++column) {
    y_.run({sticks, &y_from_sticks_[column * y_.length()], y_packing_},
           {desk.plane + (column * element_), y_to_plane_.data(), packing_}, desk.work);
  }
}

template <class Real>
void BandLanes<Real>::multiply_plane(const Real *potential, const Desk &desk) const {
  if (packing_ == interleaved) {
    chosen_batch_kernels<Real>().whole_and_return[x_.length()](
        desk.plane, potential,
        {whole_row_from_.data(), whole_row_to_.data(), y_.length(), row_pitch_,
         static_cast<size_t>(allocated_[0])});
    return;
  }
  Upcoming nothing;
  for (size_t y = 0; y < y_.length(); ++y, potential += allocated_[0]) {
    Real *const row = desk.plane + (y * row_pitch_);
    x_.run_and_return({row, from_row_.data(), x_packing_},
                      {potential, to_factors_.data(), false, true},
                      {row, back_to_row_.data(), x_packing_}, desk.work, nothing);
  }
}

template <class Real>
void BandLanes<Real>::close_plane(Real *sticks, const Desk &desk) const {
  for (size_t column = 0; column < columns_; ++column) {
    y_.run({desk.plane + (column * element_), y_from_plane_.data(), packing_},
           {sticks, &y_to_sticks_[column * y_.length()], y_packing_}, desk.work);
  }
}

template <class Real>
void BandLanes<Real>::apply(const ferry_apply_args &args, double scale) const {
  const auto planes = static_cast<int64_t>(z_.length());
  const FieldNeeds needs{
      .points = 4 * lanes_ * points(),
      .shared = sticks_size(),
      .stages = {Stage{std::max(planes, static_cast<int64_t>(sticks_)), desk_size()}}};
  for_each_field<Real>(
      groups(args.count), needs, [&](const Member &member, int64_t index, Real *sticks, Real *own) {
        const Group bands = group(index, args.count);
        const Desk desk = desk_at(own);
        load_sticks(member,
                    static_cast<const Real *>(args.input) + (2 * bands.first * args.input_distance),
                    args.input_distance, bands.bands, sticks, desk);
        member.barrier();
        const Share share = member.share(planes);
        if (!share.is_empty()) prepare(desk);
        for (int64_t z = share.begin; z < share.end; ++z) {
          open_plane(sticks + (z * stick_pitch_), desk);
          multiply_plane(
              static_cast<const Real *>(args.potential) + (z * allocated_[0] * allocated_[1]),
              desk);
          close_plane(sticks + (z * stick_pitch_), desk);
        }
        member.barrier();
        store_sticks(member, sticks, args, bands, static_cast<Real>(scale), desk);
      });
}

template <class Real>
void BandLanes<Real>::add_density(const ferry_density_args &args, double scale) const {
  const auto planes = static_cast<int64_t>(z_.length());
  const int64_t work = 2 * args.count * points();
  const int64_t together = std::min<int64_t>(team_size(work), groups(args.count));
  const Stage stage{std::max({planes, static_cast<int64_t>(sticks_), together}), desk_size()};
  const auto load = [&](const Member &member, int64_t index, Real *sticks, Real *own) {
    const Group bands = group(index, args.count);
    load_sticks(member,
                static_cast<const Real *>(args.input) + (2 * bands.first * args.input_distance),
                args.input_distance, bands.bands, sticks, desk_at(own));
  };
  const auto add = [&](Share share, Share loaded, const Real *sticks, Real *own) {
    const Desk desk = desk_at(own);
    Upcoming nothing;
    prepare(desk);
    std::fill_n(desk.line, x_.length() * lanes_, Real{});
    for (int64_t index = loaded.begin; index < loaded.end; ++index, sticks += sticks_size()) {
      const Group bands = group(index, args.count);
      std::array<Real, most_lanes> weights{};
      for (int64_t band = 0; band < bands.bands; ++band)
        weights[lane_of_value(band, lanes_)] =
            static_cast<Real>(scale * args.weights[bands.first + band]);
      for (int64_t z = share.begin; z < share.end; ++z) {
        Real *density = static_cast<Real *>(args.density) + (z * allocated_[0] * allocated_[1]);
        open_plane(sticks + (z * stick_pitch_), desk);
        for (size_t y = 0; y < y_.length(); ++y, density += allocated_[0]) {
          x_.run_and_square({desk.plane + (y * row_pitch_), from_row_.data(), x_packing_},
                            {desk.line, to_sums_.data(), false}, weights.data(), desk.work,
                            nothing);
          kernels_.add_lanes(desk.line, density, x_.length());
        }
      }
    }
  };
  DensityLoop{groups(args.count), together, planes, {work, sticks_size(), {stage}}}.run<Real>(load,
                                                                                              add);
}

template class BandLanes<float>;
template class BandLanes<double>;

}  // namespace ferry::host
