// Two streams beside a call's own, so that its uploads and downloads can overlap its kernels.
#pragma once

#include <list>

#include "runtime/stream.hpp"

namespace ferry::core {

// To the caller it is all work on the one stream: uploads start after what that has queued, and
// `join` puts the downloads before what it queues next. Without `join`, the destructor waits.
class CopyLanes {
 public:
  struct Lanes;

  // Parts in flight: one being uploaded, one computed and one downloaded.
  static constexpr size_t slots = 3;

  // The stream's device must be current.
  explicit CopyLanes(const ferry_stream &stream);
  ~CopyLanes();
  CopyLanes(const CopyLanes &) = delete;
  CopyLanes &operator=(const CopyLanes &) = delete;

  [[nodiscard]] const ferry_stream &uploads() const;
  [[nodiscard]] const ferry_stream &downloads() const;
  // For the user to mark the end of a slot's download.
  [[nodiscard]] Event &stored(size_t slot);

  void compute_after_uploads() { order(uploads(), stream_); }
  void download_after_compute() { order(stream_, downloads()); }

  // The last call. Each upload must have been followed by compute_after_uploads.
  void join();

 private:
  void order(const ferry_stream &earlier, const ferry_stream &later);

  ferry_stream stream_;
  std::list<Lanes> taken_;  // one, until it goes back to the idle list
};

}  // namespace ferry::core
