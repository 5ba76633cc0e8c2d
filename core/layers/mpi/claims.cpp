#include "layers/mpi/claims.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "toolkit/refusal.hpp"

namespace ferry::mpi {

using toolkit::refuse;

void check_planes(std::span<const Holding> ranks, int64_t planes) {
  std::vector<int> holders;
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    if (ranks[rank].planes > 0) holders.push_back(rank);
  }
  std::ranges::stable_sort(holders, {}, [&](int rank) { return ranks[rank].first_plane; });
  int64_t next = 0;
  int last = -1;
  for (const int rank : holders) {
    const int64_t first = ranks[rank].first_plane;
    if (first < next) {
      refuse("rank {} claims plane {}, which rank {} has too. Give each plane to one rank.", rank,
             first, last);
    }
    if (first > next) {
      refuse("no rank has plane {}: rank {} starts at plane {}. Give each plane to one rank.", next,
             rank, first);
    }
    next += ranks[rank].planes;
    last = rank;
  }
  if (next == planes) return;
  refuse("no rank has plane {}{}. Give each plane to one rank.", next,
         last < 0 ? "" : fmt::format(": rank {} ends at plane {}", last, next - 1));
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
