#include "host/pw/selection.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace ferry::host {
namespace {

constexpr uint32_t none = std::numeric_limits<uint32_t>::max();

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

}  // namespace ferry::host
