// Prefetches from several arrays at an even rate, by giving each transform one run of one array.
//
// The work goes in *rounds*, such as planes. A round needs one run of each array, in the order in
// which they were added, and the next round needs the run that is one step further on.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "host/simd/kernels.hpp"

namespace ferry::host {

class Lookahead {
 public:
  // An array that is already there, or that finds no room, is left out. Sizes are in bytes.
  void add(const void *first_run, size_t bytes, size_t step) {
    const auto start = reinterpret_cast<uintptr_t>(first_run);
    const auto added = std::span(runs_).first(count_);
    if (count_ == runs_.size() || std::ranges::find(added, start, &Run::start) != added.end())
      return;
    runs_[count_++] = {start, bytes, step};
    round_bytes_ += bytes;
  }

  [[nodiscard]] size_t round_bytes() const { return round_bytes_; }

  // A round has that many visits of a pass to an element, and each can prefetch up to `most_pace`.
  // The prefetches stay `lead` bytes in front of an even use of the arrays.
  void start(size_t rounds, size_t visits, size_t most_pace, size_t lead) {
    rounds_ = count_ > 0 ? rounds : 0;
    most_pace_ = most_pace;
    pace_ = std::min((round_bytes_ * fine / visits) + 1, most_pace * fine);
    for (; rounds_ > 0 && lead >= runs_[at_].bytes; next_run()) lead -= runs_[at_].bytes;
    done_ = lead;
  }

  // For a transform with that many visits. A run's last bytes are not worth a turn of their own.
  Upcoming take(size_t visits) {
    if (rounds_ == 0) return {};
    const Run &run = runs_[at_];
    const size_t left = run.bytes - done_;
    const size_t due = visits * pace_ / fine;
    owed_ += static_cast<ptrdiff_t>(due);
    const auto wanted = static_cast<size_t>(std::max<ptrdiff_t>(owed_, 0));
    const size_t bytes = std::min(left < wanted + (due / 2) ? left : wanted, most_pace_ * visits);
    const Upcoming upcoming{.next = run.start + done_, .pace = (bytes + visits - 1) / visits};
    owed_ -= static_cast<ptrdiff_t>(bytes);
    done_ += bytes;
    if (bytes == left) next_run();
    return upcoming;
  }

 private:
  static constexpr size_t fine = 1024;  // steps of pace_ in a byte

  struct Run {
    uintptr_t start;
    size_t bytes;
    size_t step;
  };

  void next_run() {
    runs_[at_].start += runs_[at_].step;
    done_ = 0;
    at_ = at_ + 1 < count_ ? at_ + 1 : 0;
    if (at_ == 0) --rounds_;
  }

  std::array<Run, 64> runs_{};
  size_t count_ = 0;
  size_t round_bytes_ = 0;
  size_t rounds_ = 0;  // that are left
  size_t pace_ = 0;
  size_t most_pace_ = 0;
  size_t at_ = 0;
  size_t done_ = 0;     // of that run
  ptrdiff_t owed_ = 0;  // bytes by which the prefetches are late
};

}  // namespace ferry::host
