// An event that may outlive the stream on which it was last recorded. On ROCm 6 the vendor's own
// may not: to query it, or to wait for it, reads that stream.
#pragma once

#include <atomic>
#include <shared_mutex>

#include "gpu/life.hpp"
#include "gpu/vendor.hpp"

namespace ferry::gpu {

// Each `stream` is the table's object. An event that was never recorded is complete, and so is one
// whose device has been reset.
class Event {
 public:
  Event();
  ~Event();
  Event(const Event &) = delete;
  Event &operator=(const Event &) = delete;

  void record(void *stream);
  void hold_back(void *stream) const;
  void synchronize() const;

  // False while the event's stream is being captured, since ROCm then takes no query.
  [[nodiscard]] bool is_complete() const;

  // Waits for each event that was last recorded on the stream, and makes it as if it never was. The
  // vendor's stream may then be destroyed, by ferry or by the caller who lent it.
  static void detach_from(void *stream) noexcept;

 private:
  [[nodiscard]] bool is_pending() const { return is_recorded_ && !life_.is_over(); }

  Life life_;
  vendor::Event handle_ = nullptr;
  mutable std::shared_mutex mutex_;  // guards the next two, and keeps their stream alive
  bool is_recorded_ = false;
  std::atomic<void *> stream_ = nullptr;
};

}  // namespace ferry::gpu
