#include "transform/trials/pace.hpp"

#include <algorithm>
#include <utility>

#include "transform/trials/contest.hpp"

namespace ferry::core {

bool Pace::record(bool was_on_host, double time) {
  const std::lock_guard lock(mutex_);
  // Another thread may have changed sides meanwhile.
  if (was_on_host != takes_host()) return false;
  window_[filled_++] = time;
  if (filled_ < (is_probing_ ? calls_in_probe : calls_in_window)) return false;
  std::ranges::sort(std::span(window_).first(filled_));
  const double median = window_[std::exchange(filled_, 0) / 2];
  if (!is_probing_) {
    own_time_ = median;
    is_probing_ = has_left_ ? ++windows_on_host_ == patience_ : rivals_time_ <= clear_gain * median;
    return false;
  }
  rivals_time_ = median;
  if (has_left_) windows_on_host_ = 0, patience_ *= 2;
  if (median <= clear_gain * own_time_) {
    std::swap(own_time_, rivals_time_);
    has_left_ = !has_left_;
  }
  is_probing_ = false;
  return has_left_;
}

}  // namespace ferry::core
