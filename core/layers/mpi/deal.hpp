// Which rank computes which bands of a call, and in which round. It calls no MPI, and every rank
// finds the same from the same numbers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ferry::mpi {

// A round takes consecutive bands: some for rank 0, then some for rank 1, and so on.
class Deal {
 public:
  // The rank with the greatest share takes `step` bands in a round, and the others keep pace with
  // it.
  Deal(std::vector<int64_t> shares, int64_t step)
      : shares_(std::move(shares)),
        greatest_(std::ranges::max(shares_)),
        step_(std::min(step, greatest_)) {}

  [[nodiscard]] const std::vector<int64_t> &shares() const { return shares_; }
  [[nodiscard]] int64_t rounds() const { return (greatest_ + step_ - 1) / step_; }
  [[nodiscard]] int64_t bands(size_t rank, int64_t round) const {
    return done(rank, round + 1) - done(rank, round);
  }

  // The first band that a rank has in a round. The rank after the last gives the round's end.
  [[nodiscard]] int64_t first(size_t rank, int64_t round) const {
    int64_t band = 0;
    for (size_t other = 0; other < shares_.size(); ++other)
      band += done(other, other < rank ? round + 1 : round);
    return band;
  }

  // In any round: of one rank, and of them all.
  [[nodiscard]] int64_t most_bands(size_t rank) const {
    return ((step_ * shares_[rank]) + greatest_ - 1) / greatest_;
  }
  [[nodiscard]] int64_t most_bands() const {
    int64_t sum = 0;
    for (size_t rank = 0; rank < shares_.size(); ++rank) sum += most_bands(rank);
    return sum;
  }

 private:
  [[nodiscard]] int64_t done(size_t rank, int64_t rounds) const {
    return std::min(rounds * step_, greatest_) * shares_[rank] / greatest_;
  }

  std::vector<int64_t> shares_;
  int64_t greatest_;
  int64_t step_;
};

}  // namespace ferry::mpi
