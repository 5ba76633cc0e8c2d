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
    rounds_ = rounds;
    pace_ = std::min((round_bytes_ + visits - 1) / visits, most_pace);
    due_ = static_cast<ptrdiff_t>((round_bytes_ * fine / visits) + 1);
    for (; rounds_ > 0 && lead >= runs_[at_].bytes; next_run()) lead -= runs_[at_].bytes;
    enter_run();
    left_ -= static_cast<ptrdiff_t>(lead) * fine;
  }

  // For a transform with that many visits. What it fetches past a run's end is the next round's.
  Upcoming take(size_t visits) {
    while (left_ <= 0) {
      runs_[at_].excess = -left_;
      next_run();
      enter_run();
    }
    const Upcoming upcoming{.next = end_ - (static_cast<size_t>(left_) / fine), .pace = pace_};
    left_ -= static_cast<ptrdiff_t>(visits) * due_;
    return upcoming;
  }

 private:
  static constexpr ptrdiff_t fine = 256;  // parts of a byte, in which progress is counted

  struct Run {
    uintptr_t start;
    size_t bytes;
    size_t step;
    ptrdiff_t excess = 0;  // of the last round
  };

  void next_run() {
    runs_[at_].start += runs_[at_].step;
    at_ = at_ + 1 < count_ ? at_ + 1 : 0;
    if (at_ == 0) --rounds_;
  }

  void enter_run() {
    end_ = runs_[at_].start + runs_[at_].bytes;
    left_ = (static_cast<ptrdiff_t>(runs_[at_].bytes) * fine) - runs_[at_].excess;
    if (rounds_ == 0) left_ = PTRDIFF_MAX, pace_ = 0;
  }

  std::array<Run, 48> runs_{};
  size_t count_ = 0;
  size_t round_bytes_ = 0;
  size_t rounds_ = 0;  // that are left
  size_t pace_ = 0;
  ptrdiff_t due_ = 0;  // for each visit
  size_t at_ = 0;
  uintptr_t end_ = 0;  // of that run
  ptrdiff_t left_ = 0;
};

}  // namespace ferry::host
