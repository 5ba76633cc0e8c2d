// Notices when a team of threads is slower than one thread would be, because other processes hold
// the cores or a quota throttles them.
//
// The team has a balance: the time that its regions have saved, up to a cap, less what they have
// lost. So one interruption is forgiven. When the balance runs out, the team rests for many times
// the loss, and is then tried again with little credit.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

namespace ferry::host {

// Threads may share it. A lost update costs only a little time.
class Crowding {
 public:
  using Time = std::chrono::nanoseconds;

  [[nodiscard]] bool is_resting(Time now) const { return now < rests_until_.load(); }

  // A region that ended `now` took `wall`, and one thread would have taken about `alone`.
  void note(Time now, Time wall, Time alone) {
    // A team that does not gain an eighth is not worth the cores that it takes from others.
    const Time balance = std::min(balance_.load() + (alone * 7 / 8) - wall, most_credit);
    balance_ = balance;
    if (balance >= Time{}) return;
    balance_ = fresh_credit;
    rests_until_ = now + std::min(rest_factor * (fresh_credit - balance), longest_rest);
  }

 private:
  static constexpr Time most_credit = std::chrono::milliseconds(25);
  static constexpr Time fresh_credit = std::chrono::milliseconds(2);
  static constexpr Time longest_rest = std::chrono::seconds(60);
  static constexpr int rest_factor = 30;

  std::atomic<Time> balance_{most_credit};
  std::atomic<Time> rests_until_{};
};

}  // namespace ferry::host
