// Which rank computes which bands of a call, and in which round. Every rank finds the same.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace ferry::mpi {

// Rank 0 has the first bands, rank 1 the next, and so on. The rank with the greatest share takes
// `step` of its own in a round, and the others keep pace with it.
class Deal {
 public:
  Deal(std::vector<int64_t> shares, int64_t step)
      : shares_(std::move(shares)),
        starts_(shares_.size()),
        greatest_(std::ranges::max(shares_)),
        step_(std::min(step, greatest_)) {
    std::exclusive_scan(shares_.begin(), shares_.end(), starts_.begin(), int64_t{0});
  }

  [[nodiscard]] const std::vector<int64_t> &shares() const { return shares_; }
  [[nodiscard]] int64_t rounds() const { return (greatest_ + step_ - 1) / step_; }

  // The first band that a rank has in a round. They end where those of its next round start.
  [[nodiscard]] int64_t first(size_t rank, int64_t round) const {
    return starts_[rank] + (std::min(round * step_, greatest_) * shares_[rank] / greatest_);
  }

 private:
  std::vector<int64_t> shares_;
  std::vector<int64_t> starts_;
  int64_t greatest_;
  int64_t step_;
};

}  // namespace ferry::mpi
