#include "host/pw/columns.hpp"

#include <algorithm>
#include <numeric>

namespace ferry::host {

Columns::Columns(const toolkit::MillerList &list, bool real, size_t lanes)
    : list_(list), real_(real), lanes_(lanes), nx_(list.n()[0]), row_of_(list.n()[1]) {
  const int64_t ny = list.n()[1];
  std::vector<uint8_t> needed(ny);
  for (int64_t g = 0; g < list.size(); ++g) {
    const int64_t k = list[g][1];
    needed[real ? std::min(k, ny - k) : k] = 1;
  }
  for (size_t i = 0; i < needed.size(); ++i) {
    const size_t k = i % 2 == 0 ? i / 2 : needed.size() - 1 - (i / 2);
    if (needed[k] == 0) continue;
    row_of_[k] = {.band = static_cast<uint32_t>(rows_.size() / lanes),
                  .lane = static_cast<uint32_t>(rows_.size() % lanes)};
    rows_.push_back(k);
    reach_[1] = std::max(reach_[1], std::min(k, needed.size() - k));
  }

  // Number every block first, so that place() can say which are in use.
  block_of_.resize(bands() * nx_);
  std::iota(block_of_.begin(), block_of_.end(), 0);
  needed.assign(block_of_.size(), 0);
  for (int64_t g = 0; g < list.size(); ++g) needed[place(g).block] = 1;
  const auto kept = static_cast<size_t>(std::ranges::count(needed, 1));
  for (size_t i = 0; i < needed.size(); ++i) {
    block_of_[i] = needed[i] != 0 ? blocks_++ : kept;
    if (needed[i] != 0) reach_[0] = std::max(reach_[0], std::min(i % nx_, nx_ - (i % nx_)));
  }
  has_stand_in_ = kept < needed.size();
  if (has_stand_in_) ++blocks_;
}

BlockNames Columns::names() const {
  BlockNames names{rows_, std::vector<size_t>(blocks_), nx_, lanes_};
  for (size_t i = 0; i < block_of_.size(); ++i) names.places[block_of_[i]] = i;
  return names;
}

}  // namespace ferry::host
