#include "layers/mpi/bands/model.hpp"

namespace ferry::mpi {

// The factors are times in units of one serial band on the rank at hand: of a band by either
// schedule, and of gathering or summing one whole grid.
bool slabs_are_faster(const Request &r, std::span<const int64_t> shares,
                      std::span<const double> seconds) {
  const double grids = static_cast<double>(r.band) * (r.operands[1].is_shared ? 1.2 : 0.6);
  const double bands_per_plane =
      static_cast<double>(r.count) / static_cast<double>(r.band * r.plan().desc().n[2]);
  double by_bands = 0;
  double on_slabs = 0;
  for (size_t rank = 0; rank < shares.size(); ++rank) {
    const auto planes = static_cast<double>(r.plan().slabs()[rank].planes);
    by_bands = std::max(by_bands, 1.1 * static_cast<double>(shares[rank]) * seconds[rank]);
    on_slabs = std::max(on_slabs, 1.45 * bands_per_plane * planes * seconds[rank]);
  }
  return on_slabs < by_bands + (grids * std::ranges::min(seconds));
}

// A rank's lists in one round stay in the cache. The host's small grids like eight bands at a time.
int64_t bands_in_round(const Request &r) {
  int64_t longest = 1;
  for (const DistributedPlan *plan : r.distributed) {
    const auto ranks = plan->holdings();
    longest = std::max(longest,
                       std::ssize(ranks) * std::ranges::max(ranks, {}, &Holding::vectors).vectors);
  }
  const int64_t fitting =
      (int64_t{8} << 20) / (r.band * longest * r.plan().shape().frequency.type.bytes());
  return fitting < 8 ? std::max<int64_t>(fitting, 1) : fitting / 8 * 8;
}

}  // namespace ferry::mpi
