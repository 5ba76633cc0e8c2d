#include "layers/mpi/plan/share.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>

#include "layers/mpi/plan/sticks.hpp"

namespace ferry::mpi {
namespace {

// Gives the next item to the rank that would finish it soonest. Among equals, to the one that holds
// the least: with the longest sticks first, that evens out the G vectors too.
class Dealer {
 public:
  explicit Dealer(std::span<const double> weights, std::span<const uint32_t> turns = {}) {
    const double greatest = *std::ranges::max_element(weights);
    for (int32_t rank = 0; rank < std::ssize(weights); ++rank) {
      const double weight = weights[rank] / greatest;
      if (weight > 0)
        waiting_.emplace(1 / weight, turns.empty() ? 0 : turns[rank], rank, 1, weight);
    }
  }

  int32_t deal(int64_t size) {
    const auto [finish, held, rank, items, weight] = waiting_.top();
    waiting_.pop();
    waiting_.emplace((items + 1) / weight, held + size, rank, items + 1, weight);
    return rank;
  }

 private:
  using Turn = std::tuple<double, int64_t, int32_t, double, double>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> waiting_;
};

}  // namespace

std::vector<int64_t> share_evenly(int64_t items, std::span<const double> weights,
                                  std::span<const uint32_t> turns) {
  Dealer dealer(weights, turns);
  std::vector<int64_t> counts(weights.size());
  for (int64_t item = 0; item < items; ++item) ++counts[dealer.deal(0)];
  return counts;
}

void share_vectors(const ferry_pw_desc &list, std::span<const double> weights, int32_t *owners) {
  const StickList sticks = sticks_of(list);
  std::vector<size_t> longest_first(sticks.claims.size());
  std::iota(longest_first.begin(), longest_first.end(), 0);
  std::ranges::stable_sort(longest_first, std::greater{},
                           [&](size_t stick) { return sticks.lengths[stick]; });
  Dealer dealer(weights);
  std::vector<int32_t> owner_of(longest_first.size());
  for (const size_t stick : longest_first) owner_of[stick] = dealer.deal(sticks.lengths[stick]);

  const PlaneIndex plane(list.n);
  for (int64_t g = 0; g < list.count; ++g) {
    const int64_t position = plane.position(list.miller[3 * g], list.miller[(3 * g) + 1]);
    owners[g] = owner_of[sticks.index_of.at(position)];
  }
}

}  // namespace ferry::mpi
