#include "host/pw/selection.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "toolkit/variables.hpp"

namespace ferry::host {
namespace {

constexpr uint32_t none = std::numeric_limits<uint32_t>::max();

}  // namespace

void Selection::check_fits(int64_t count, const Tiling &tiling) {
  if (std::max<int64_t>(count, tiling.tiles * tiling.stride) <= toolkit::most_indexed_cells())
    return;
  throw toolkit::Failure(FERRY_UNSUPPORTED, "the fused transform holds under 2^31 cells");
}

Selection::Selection(int64_t count, const Tiling &tiling, bool shares_cells,
                     const std::function<Place(int64_t)> &place_of,
                     std::vector<Reflection> reflections)
    : tiling_(tiling), queue_starts_(tiling.tiles + 1), reflections_(std::move(reflections)) {
  check_fits(count, tiling);
  std::ranges::stable_sort(reflections_, {}, &Reflection::tile);

  // Until the queues are laid out, a slot holds the cell's position in tiles of `stride` cells.
  entry_slots_.resize(count);
  for (int64_t g = 0; g < count; ++g) {
    const Place place = place_of(g);
    entry_slots_[g] = (2 * ((place.tile * tiling.stride) + place.cell)) + (place.conjugate ? 1 : 0);
  }
  if (shares_cells) find_pairs();
  const auto for_each_single = [&](const auto &visit) {
    if (pairs_.empty()) std::ranges::for_each(entry_slots_, visit);
    for (const uint32_t g : singles_) visit(entry_slots_[g]);
  };

  const auto stride = static_cast<uint32_t>(tiling.stride);
  for (const Pair &pair : pairs_) ++queue_starts_[(pair.slot / stride) + 1];
  for_each_single([&](uint32_t slot) { ++queue_starts_[(slot / 2 / stride) + 1]; });
  std::partial_sum(queue_starts_.begin(), queue_starts_.end(), queue_starts_.begin());
  queued_cells_.resize(queue_starts_.back());
  std::vector<uint32_t> lengths(tiling.tiles);
  const auto enqueue = [&](uint32_t position) {
    const uint32_t tile = position / stride;
    queued_cells_[queue_starts_[tile] + lengths[tile]] = position % stride;
    return (tile * stride) + lengths[tile]++;
  };
  for (Pair &pair : pairs_) {
    pair.slot = enqueue(pair.slot);
    entry_slots_[pair.direct] = 2 * pair.slot;
    entry_slots_[pair.conjugate] = (2 * pair.slot) + 1;
  }
  for_each_single([&](uint32_t &slot) { slot = (2 * enqueue(slot / 2)) + (slot % 2); });
}

void Selection::find_pairs() {
  std::vector<uint32_t> entry_at(2 * tiling_.tiles * tiling_.stride, none);
  for (uint32_t g = 0; g < entry_slots_.size(); ++g) entry_at[entry_slots_[g]] = g;
  for (uint32_t g = 0; g < entry_slots_.size(); ++g) {
    const uint32_t slot = entry_slots_[g];
    const uint32_t partner = entry_at[slot ^ 1U];
    if (partner == none) {
      singles_.push_back(g);
    } else if (slot % 2 == 0) {
      pairs_.push_back({.direct = g, .conjugate = partner, .slot = slot / 2});
    }
  }
  if (pairs_.empty()) singles_.clear();
  singles_.shrink_to_fit();
  pairs_.shrink_to_fit();
}

}  // namespace ferry::host
