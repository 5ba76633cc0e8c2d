#include "layers/mpi/bands/wholes.hpp"

#include <cstring>

namespace ferry::mpi {

Wholes::Wholes(const Site &site, std::span<const int64_t> shares)
    : site_(site),
      shares_(shares),
      nodes_(site.plan().comm().nodes),
      rank_(site.plan().comm().rank()) {}

Regroup &Wholes::add_dealt(const Tiling &tiling, toolkit::ElementType type, const Script &script,
                           Regroup::Picks picks) {
  std::vector<Box> &boxes = boxes_.emplace_back();
  for (const int64_t share : shares_) boxes.push_back(share > 0 ? tiling.whole : Box{});
  const bool lasts = !picks;
  return regroups_.emplace_back(
      site_, tiling,
      Regroup::Shares{boxes, tiling.layout(boxes[rank_], type, 2), lasts, std::move(picks)},
      script);
}

// A rank carries its own piece for its node. A node's ranks take the other nodes' pieces in turn.
Regroup &Wholes::add_common(const Script &script, const Tiling &tiling, const Operand &callers) {
  const toolkit::ElementType type = callers.layout.type;
  const auto bytes =
      static_cast<int64_t>(tiling.layout(tiling.whole, type, script.count()).span_bytes());
  if (!nodes_.can_share(bytes)) return add_dealt(tiling, type, script, {});
  window_bytes_ = bytes;
  const auto seats = nodes_.seats();
  std::vector<Box> &boxes = boxes_.emplace_back(seats.size());
  std::vector<int> turns(seats.size());
  for (int turn = 0, rank = 0; rank < std::ssize(seats); ++rank) {
    if (shares_[rank] > 0) boxes[seats[rank].node] = tiling.whole;
    if (tiling.boxes[rank].planes > 0) turns[rank] = turn++;
  }
  for (size_t rank = 0; rank < seats.size(); ++rank) boxes[rank] = boxes[seats[rank].node];
  const auto carries = [seats, turns = std::move(turns)](size_t caller, size_t rank) {
    const Nodes::Seat &seat = seats[rank];
    return seats[caller].node == seat.node ? caller == rank
                                           : turns[caller] % seat.ranks == seat.place;
  };
  return regroups_.emplace_back(
      site_, tiling,
      Regroup::Shares{
          boxes, tiling.layout(boxes[rank_], type, 2), true, {}, carries, nodes_.memory()},
      script);
}

Operand Wholes::add_gathering(std::list<Script> &scripts, const Tiling &tiling,
                              const Operand &callers) {
  Script &script = scripts.emplace_back(callers.fields());
  Regroup &common = add_common(script, tiling, callers);
  common.add_loading(script, callers);
  if (window_bytes_ > 0) scripts.emplace_back(1).meet();
  return common.all();
}

// A node's sum is cut into a slice for each rank that computes. At each step, each adds its own
// values to a slice of its own, and then moves on to the next. So a slice's order is fixed.
Operand Wholes::add_summing(std::list<Script> &scripts, const Tiling &tiling,
                            const Operand &callers) {
  Script &within = scripts.emplace_back(1);
  Script &between = scripts.emplace_back(callers.fields());
  Regroup &common = add_common(between, tiling, callers);
  common.add_storing(between, callers, 1);
  Operand own = common.all();
  if (window_bytes_ > 0) {
    int64_t ranks = 0;
    int64_t place = 0;
    for (size_t rank = 0; rank < shares_.size(); ++rank) {
      if (rank == rank_) place = ranks;
      if (shares_[rank] > 0 && nodes_.seats()[rank].node == nodes_.seats()[rank_].node) ++ranks;
    }
    if (shares_[rank_] > 0) sum_ = site_.borrow(own.layout);
    own = sum_.array;
    for (int64_t step = 0; step < ranks; ++step) {
      const int64_t slice = (place + step) % ranks;
      const int64_t first = own.layout.elements() * slice / ranks;
      const Layout layout =
          Layout::packed(own.layout.type, (own.layout.elements() * (slice + 1) / ranks) - first);
      within.work([this, layout, offset = first * layout.type.bytes(), step](const Round &) {
        site_.add({.data = sum_.array.data + offset, .layout = layout},
                  {.data = nodes_.memory() + offset, .layout = layout}, step == 0 ? 0 : 1);
      });
      within.meet();
    }
  }
  if (!own.is_empty()) std::memset(own.data, 0, own.layout.span_bytes());
  return own;
}

}  // namespace ferry::mpi
