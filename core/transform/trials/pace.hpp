// The times of one kind of real call, after a device has won it from the host. Other ranks may
// share the card, so it can turn out slower than in its trial.
//
// When the host promises to be clearly faster, a few calls *probe* it, and the rest follow if it
// is. The device is probed in turn, ever more rarely, in case it has become free again.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

namespace ferry::core {

// Times are in seconds for each field or pair.
class Pace {
 public:
  explicit Pace(double hosts_time) : rivals_time_(hosts_time) {}

  [[nodiscard]] bool has_left_device() const { return has_left_; }

  // Whether the next call runs on the host.
  [[nodiscard]] bool takes_host() const { return has_left_ != is_probing_; }

  // Says whether the device's memory is now needed no more.
  bool record(bool was_on_host, double time);

 private:
  // The median of this many calls counts, so a first or an interrupted one does not.
  static constexpr size_t calls_in_window = 7;
  static constexpr size_t calls_in_probe = 3;

  std::mutex mutex_;
  std::atomic<bool> has_left_ = false;
  std::atomic<bool> is_probing_ = false;
  std::array<double, calls_in_window> window_{};
  size_t filled_ = 0;
  double own_time_ = 0;  // of the side in use
  double rivals_time_;
  int64_t windows_on_host_ = 0;
  int64_t patience_ = 128;  // windows on the host, before the device is probed
};

}  // namespace ferry::core
