// The permutation between the spectrum and the caller's list, in two steps that each suit the
// cache.
//
// The spectrum is cut into *tiles* of interleaved complex cells, each small enough to stay in cache
// while it is transformed. A tile's *queue* holds just its listed cells, in the order of the list.
//
//   tile  <- collect, spread ->  queue  <- gather, scatter ->  coefficients
//
// The first step is local to a tile. The second walks the list once and each queue once, whatever
// the caller's order, so every cache line is fetched once. Where G and -G share a cell, it is
// queued once: gather writes both, and scatter adds c(G) and conj c(-G).
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "host/team.hpp"

namespace ferry::host {

// coefficients = keep * coefficients + scale * gathered + diagonal * input
template <class Real>
struct Result {
  Real *coefficients;
  Real scale;
  Real keep = 0;
  const Real *diagonal = nullptr;
  const Real *input = nullptr;
};

class Selection {
 public:
  struct Place {
    size_t tile;
    size_t cell;
    bool conjugate;
  };

  // After spread, a tile's cell `to` becomes the conjugate of its cell `from`. If the two are one
  // cell, it becomes its real part times `weight`.
  struct Reflection {
    size_t tile;
    size_t from;
    size_t to;
    double weight;
  };

  struct Tiling {
    size_t tiles;
    size_t cells;   // in each tile
    size_t stride;  // cells from one queue's start to the next
  };

  // Declines with FERRY_UNSUPPORTED what its 32-bit tables cannot index.
  static void check_fits(int64_t count, const Tiling &tiling);

  Selection(int64_t count, const Tiling &tiling, bool shares_cells,
            const std::function<Place(int64_t)> &place_of, std::vector<Reflection> reflections);

  // Where a tile's queue starts among the queues, in cells, and how many it has.
  [[nodiscard]] size_t queue_start(size_t tile) const { return tile * tiling_.stride; }
  [[nodiscard]] size_t queue_length(size_t tile) const {
    return queue_starts_[tile + 1] - queue_starts_[tile];
  }

  // The entries of the list, and the place that each was given.
  [[nodiscard]] int64_t size() const { return std::ssize(entry_slots_); }
  [[nodiscard]] Place place(int64_t g) const {
    const uint32_t slot = entry_slots_[g] / 2;
    const uint32_t tile = slot / static_cast<uint32_t>(tiling_.stride);
    return {tile, queued_cells_[queue_starts_[tile] + slot - queue_start(tile)],
            entry_slots_[g] % 2 != 0};
  }

  // These two take the tile's own queue.
  template <class Real>
  void collect(size_t tile, const Real *cells, Real *queue) const;
  template <class Real>
  void spread(size_t tile, const Real *queue, Real *cells) const;

  template <class Real>
  void gather(const Member &member, const Real *queues, const Result<Real> &result) const;
  // With a `width` of 1 the list is real, and so are the queues.
  template <class Real, size_t width = 2>
  void scatter(const Member &member, const Real *list, Real *queues, Real scale) const;

 private:
  struct Pair {
    uint32_t direct;
    uint32_t conjugate;
    uint32_t slot;
  };

  void find_pairs();

  // Calls visit(g) on a thread's share of the entries that are in no pair.
  template <class Visit>
  void visit_singles(const Member &member, const Visit &visit) const {
    const Share share = member.share(std::ssize(singles_));
    for (int64_t i = share.begin; i < share.end; ++i) visit(singles_[i]);
  }

  template <class Real, class Put>
  void gather_with(const Member &member, const Real *queues, Real scale, const Put &put) const;

  Tiling tiling_;
  // A slot is a position in the queues. An entry's is doubled, plus 1 if it is conjugated.
  std::vector<uint32_t> entry_slots_;
  std::vector<Pair> pairs_;
  std::vector<uint32_t> singles_;        // the entries that are in no pair, if any is in one
  std::vector<uint32_t> queued_cells_;   // tile by tile
  std::vector<uint32_t> queue_starts_;   // into queued_cells_, and its end
  std::vector<Reflection> reflections_;  // by tile
};

}  // namespace ferry::host
