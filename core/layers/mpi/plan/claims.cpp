#include "layers/mpi/plan/claims.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "toolkit/refusal.hpp"

namespace ferry::mpi {

using toolkit::refuse;

namespace {

struct Stretch {
  int64_t first;
  int64_t count;
  int rank;
};

// The stretches must cover `length` planes, or rows of the plane that `where` names.
void check_cover(std::vector<Stretch> stretches, int64_t length, const char *unit,
                 const std::string &where, int64_t origin) {
  std::ranges::stable_sort(stretches, {}, &Stretch::first);
  int64_t next = 0;
  int last = -1;
  for (const auto &[first, count, rank] : stretches) {
    if (first < next) {
      refuse("rank {0} claims {1} {2}{3}, which rank {4} has too. Give each {1} to one rank.", rank,
             unit, first + origin, where, last);
    }
    if (first > next) {
      refuse("no rank has {0} {1}{2}: {3}rank {4} starts at {0} {5}. Give each {0} to one rank.",
             unit, next + origin, where,
             last < 0 ? "" : fmt::format("rank {} ends before it, and ", last), rank,
             first + origin);
    }
    next += count;
    last = rank;
  }
  if (next == length) return;
  refuse("no rank has {0} {1}{2}{3}. Give each {0} to one rank.", unit, next + origin, where,
         last < 0 ? "" : fmt::format(": rank {} ends at {} {}", last, unit, next - 1 + origin));
}

}  // namespace

// The rows' owners can change only at a plane where some block starts or has ended.
void check_blocks(std::span<const Holding> ranks, int64_t rows, int64_t planes, int64_t origin) {
  std::vector<Stretch> slabs;
  std::set<int64_t> changes{0};
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    const Box &block = ranks[rank].block;
    if (block.planes > 0) slabs.push_back({block.first_plane, block.planes, rank});
    changes.insert({block.first_plane, block.first_plane + block.planes});
  }
  if (std::ranges::all_of(
          slabs, [&](const Stretch &slab) { return ranks[slab.rank].block.rows == rows; })) {
    check_cover(slabs, planes, "plane", "", origin);
    return;
  }
  changes.erase(planes);
  for (const int64_t z : changes) {
    std::vector<Stretch> in_plane;
    for (const auto &[first, count, rank] : slabs) {
      if (z >= first && z < first + count)
        in_plane.push_back({ranks[rank].block.first_row, ranks[rank].block.rows, rank});
    }
    check_cover(in_plane, rows, "row", fmt::format(" of plane {}", z + origin), origin);
  }
}

void check_sticks(std::span<const Holding> ranks, std::span<const StickClaim> claims,
                  const PlaneIndex &plane, int rank) {
  std::unordered_map<int64_t, int> owner_at;
  for (int holder = 0; holder <= rank; ++holder) {
    for (const StickClaim &claim : claims.first(ranks[holder].sticks)) {
      const int64_t twin = claim.with_mirror != 0 ? plane.mirror(claim.position) : claim.position;
      for (const int64_t position : {claim.position, twin}) {
        const int owner = owner_at.emplace(position, holder).first->second;
        if (holder != rank || owner == rank) continue;
        refuse(
            "it claims the stick ({}), which rank {} has too. Give all G with one (h, k) to "
            "one rank, and for FERRY_PW_REAL_HALF those with (-h, -k) as well.",
            fmt::join(plane.stick(position), ", "), owner);
      }
    }
    claims = claims.subspan(ranks[holder].sticks);
  }
}

}  // namespace ferry::mpi
