#include "host/pw/selection.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "host/complex_value.hpp"

namespace ferry::host {
namespace {

constexpr uint32_t none = std::numeric_limits<uint32_t>::max();

// Entries between a queue's prefetch and its use.
constexpr int64_t lookahead = 32;

// Calls visit(i) on the share, after touch(i + lookahead) where that is in it.
template <class Touch, class Visit>
void walk(const Share &share, const Touch &touch, const Visit &visit) {
  int64_t i = share.begin;
  for (; i + lookahead < share.end; ++i) {
    touch(i + lookahead);
    visit(i);
  }
  for (; i < share.end; ++i) visit(i);
}

}  // namespace

void Selection::check_fits(int64_t count, const Tiling &tiling) {
  constexpr size_t most = size_t{1} << 31;
  if (static_cast<size_t>(count) < most && tiling.tiles * tiling.stride < most) return;
  throw toolkit::Failure(FERRY_UNSUPPORTED, "the fused transform holds under 2^31 cells");
}

Selection::Selection(int64_t count, const Tiling &tiling, bool shares_cells,
                     const std::function<Place(int64_t)> &place_of,
                     std::vector<Reflection> reflections)
    : tiling_(tiling), queue_starts_(tiling.tiles + 1), reflections_(std::move(reflections)) {
  check_fits(count, tiling);
  std::ranges::stable_sort(reflections_, {}, &Reflection::tile);

  // Until the queues are laid out, a slot holds the cell's position in tiles of `stride` cells.
  single_slots_.resize(count);
  for (int64_t g = 0; g < count; ++g) {
    const Place place = place_of(g);
    single_slots_[g] =
        (2 * ((place.tile * tiling.stride) + place.cell)) + (place.conjugate ? 1 : 0);
  }
  if (shares_cells) {
    std::vector<uint32_t> entry_at(2 * tiling.tiles * tiling.stride, none);
    for (uint32_t g = 0; g < count; ++g) entry_at[single_slots_[g]] = g;
    std::vector<uint32_t> slots;
    for (uint32_t g = 0; g < count; ++g) {
      const uint32_t slot = single_slots_[g];
      const uint32_t partner = entry_at[slot ^ 1U];
      if (partner == none) {
        slots.push_back(slot);
        single_entries_.push_back(g);
      } else if (slot % 2 == 0) {
        pairs_.push_back({.direct = g, .conjugate = partner, .slot = slot / 2});
      }
    }
    if (pairs_.empty()) single_entries_.clear();
    single_slots_ = std::move(slots);
    single_slots_.shrink_to_fit();
    single_entries_.shrink_to_fit();
    pairs_.shrink_to_fit();
  }

  const auto stride = static_cast<uint32_t>(tiling.stride);
  for (const Pair &pair : pairs_) ++queue_starts_[(pair.slot / stride) + 1];
  for (const uint32_t slot : single_slots_) ++queue_starts_[(slot / 2 / stride) + 1];
  std::partial_sum(queue_starts_.begin(), queue_starts_.end(), queue_starts_.begin());
  queued_cells_.resize(queue_starts_.back());
  std::vector<uint32_t> lengths(tiling.tiles);
  const auto enqueue = [&](uint32_t position) {
    const uint32_t tile = position / stride;
    queued_cells_[queue_starts_[tile] + lengths[tile]] = position % stride;
    return (tile * stride) + lengths[tile]++;
  };
  for (Pair &pair : pairs_) pair.slot = enqueue(pair.slot);
  for (uint32_t &slot : single_slots_) slot = (2 * enqueue(slot / 2)) + (slot % 2);
}

void Selection::collect(size_t tile, const double *cells, double *queues) const {
  double *const queue = queues + (2 * tile * tiling_.stride);
  const uint32_t *const listed = queued_cells_.data() + queue_starts_[tile];
  const size_t length = queue_starts_[tile + 1] - queue_starts_[tile];
#pragma GCC unroll 4
  for (size_t i = 0; i < length; ++i) store_value(load_value(cells, listed[i]), queue, i);
}

void Selection::spread(size_t tile, const double *queues, double *cells) const {
  const double *const queue = queues + (2 * tile * tiling_.stride);
  const uint32_t *const listed = queued_cells_.data() + queue_starts_[tile];
  const size_t length = queue_starts_[tile + 1] - queue_starts_[tile];
  if (length < tiling_.cells) std::fill_n(cells, 2 * tiling_.cells, 0.0);
#pragma GCC unroll 4
  for (size_t i = 0; i < length; ++i) store_value(load_value(queue, i), cells, listed[i]);
  for (const Reflection &reflection :
       std::ranges::equal_range(reflections_, tile, {}, &Reflection::tile)) {
    const ComplexValue value = load_value(cells, reflection.from);
    store_value(reflection.from == reflection.to ? ComplexValue{value[0] * reflection.weight, 0}
                                                 : ComplexValue{value[0], -value[1]},
                cells, reflection.to);
  }
}

void Selection::gather(const Member &member, const double *queues, double *coefficients,
                       double scale) const {
  const std::array<ComplexValue, 2> factors{{{scale, scale}, {scale, -scale}}};
  const Pair *const pairs = pairs_.data();
  walk(
      member.share(std::ssize(pairs_)),
      [=](int64_t i) { __builtin_prefetch(queues + (2 * size_t{pairs[i].slot})); },
      [=](int64_t i) {
        const Pair pair = pairs[i];
        const ComplexValue value = load_value(queues, pair.slot);
        store_value(value * factors[0], coefficients, pair.direct);
        store_value(value * factors[1], coefficients, pair.conjugate);
      });
  const uint32_t *const slots = single_slots_.data();
  const uint32_t *const entries = single_entries_.empty() ? nullptr : single_entries_.data();
  walk(
      member.share(std::ssize(single_slots_)),
      [=](int64_t i) { __builtin_prefetch(queues + slots[i]); },
      [=](int64_t i) {
        store_value(load_value(queues, slots[i] / 2) * factors[slots[i] % 2], coefficients,
                    entries != nullptr ? entries[i] : i);
      });
}

void Selection::scatter(const Member &member, const double *coefficients, double *queues,
                        double scale) const {
  const std::array<ComplexValue, 2> factors{{{scale, scale}, {scale, -scale}}};
  const Pair *const pairs = pairs_.data();
  walk(
      member.share(std::ssize(pairs_)),
      [=](int64_t i) { __builtin_prefetch(queues + (2 * size_t{pairs[i].slot}), 1); },
      [=](int64_t i) {
        const Pair pair = pairs[i];
        const ComplexValue mirror = load_value(coefficients, pair.conjugate) * ComplexValue{1, -1};
        store_value((load_value(coefficients, pair.direct) + mirror) * factors[0], queues,
                    pair.slot);
      });
  const uint32_t *const slots = single_slots_.data();
  const uint32_t *const entries = single_entries_.empty() ? nullptr : single_entries_.data();
  walk(
      member.share(std::ssize(single_slots_)),
      [=](int64_t i) { __builtin_prefetch(queues + slots[i], 1); },
      [=](int64_t i) {
        store_value(
            load_value(coefficients, entries != nullptr ? entries[i] : i) * factors[slots[i] % 2],
            queues, slots[i] / 2);
      });
}

}  // namespace ferry::host
