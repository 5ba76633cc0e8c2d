// How long unlike ranks take for a band. Every rank holds the same figures, since they change only
// once a call has succeeded on all.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace ferry::mpi {

struct Pace {
  // A device's first calls are slow, so the early ones are timed more often.
  [[nodiscard]] bool is_due() const {
    return calls % 256 == 0 || (calls < 256 && (calls & (calls + 1)) == 0);
  }

  int64_t key = -1;  // of the call, the grid and the kinds of rank
  int64_t calls = 0;
  std::vector<double> seconds{};  // for each rank. Like ranks have their mean.
};

// The latest few, with the newest first.
class Paces {
 public:
  // With no figures, all ranks count as alike.
  [[nodiscard]] Pace find(int64_t key, int ranks) const {
    const auto *const known = std::ranges::find(paces_, key, &Pace::key);
    return known != paces_.end()
               ? *known
               : Pace{.key = key, .calls = 0, .seconds = std::vector<double>(ranks, 1)};
  }

  void keep(Pace pace) noexcept {
    auto *const place = std::ranges::find(paces_.begin(), paces_.end() - 1, pace.key, &Pace::key);
    *place = std::move(pace);
    std::rotate(paces_.begin(), place, place + 1);
  }

 private:
  std::array<Pace, 16> paces_;
};

}  // namespace ferry::mpi
