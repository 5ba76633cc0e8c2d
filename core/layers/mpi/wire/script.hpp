// What a call does to each *round* of its fields: steps of this rank's own work, with transfers
// between.
#pragma once

#include <functional>

#include "layers/mpi/wire/transfer.hpp"

namespace ferry::mpi {

// Two rounds are under way at once, each in a *slot* of its own, and they take turns at each
// transfer. So memory that must last through a transfer is needed for each slot.
struct Round {
  int64_t first;
  int64_t fields;
  int64_t slot;
};

class Script {
 public:
  using Work = std::function<void(const Round &)>;
  // Fills a transfer in. It runs after a failure too, and must not throw. Work follows it.
  using Send = std::function<void(const Round &, Transfer &)>;

  // With neither work nor a transfer, the ranks of each node meet.
  struct Action {
    Work work;
    Send send;
    bool writes;  // to the caller's output
  };

  // A round takes at most `most` of the `count` fields. Without `overlaps` there is one slot.
  explicit Script(int64_t count = 0, int64_t most = 1, bool overlaps = true)
      : count_(count), most_(std::max<int64_t>(std::min(count, most), 1)), overlaps_(overlaps) {}

  // For another run, on no more fields than it was made for.
  void set_count(int64_t count) { count_ = count; }

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] int64_t most_fields() const { return most_; }
  [[nodiscard]] int64_t rounds() const { return (count_ + most_ - 1) / most_; }
  [[nodiscard]] int64_t slots() const { return overlaps_ && rounds() > 1 ? 2 : 1; }
  [[nodiscard]] Round round(int64_t index) const {
    return {index * most_, std::min(most_, count_ - (index * most_)), index % slots()};
  }
  [[nodiscard]] const std::vector<Action> &actions() const { return actions_; }

  void work(Work step, bool writes = false) { actions_.push_back({std::move(step), {}, writes}); }
  void send(Send step) { actions_.push_back({{}, std::move(step), false}); }
  void meet() { actions_.emplace_back(); }

  // The last six actions are two transfers, each between two steps of work. They now start
  // together.
  void join_transfers() {
    const auto first = actions_.end() - 6;
    std::rotate(first + 1, first + 3, first + 4);
    std::swap(first[3], first[4]);
  }

 private:
  int64_t count_;
  int64_t most_;
  bool overlaps_;
  std::vector<Action> actions_;
};

}  // namespace ferry::mpi
