// The backend's streams and events, with the device that each belongs to.
#pragma once

#include <memory>

#include "ferry/plugin.h"

struct ferry_stream {
  void *object = nullptr;  // the backend's; null for its default stream
  int32_t device = 0;

  bool operator==(const ferry_stream &) const = default;
};

namespace ferry::core {

// For work on host arrays that must make no call to any device. Its copies are the host's own, and
// there is nothing to wait for.
inline constexpr ferry_stream no_device{.object = nullptr, .device = -1};

// A ferry_stream is also how the core says where work is queued. `stream` may be null, for the
// default stream of `device`.
inline ferry_stream stream_or_default(const ferry_stream *stream, int32_t device) {
  return stream != nullptr ? *stream : ferry_stream{.object = nullptr, .device = device};
}

// As above, but refuses a stream that is not on the device of `owner`, such as "the plan".
ferry_stream stream_on(const ferry_stream *stream, int32_t device, const char *owner);

// The stream's device must be current.
void synchronize(const ferry_stream &stream);

// The same after a failure, which is the one to report.
void synchronize_quietly(const ferry_stream &stream) noexcept;

// Waits for the stream's work first.
struct DestroyStream {
  void operator()(ferry_stream *stream) const { ferry_stream_destroy(stream); }
};
using OwnedStream = std::unique_ptr<ferry_stream, DestroyStream>;

// The device must be current.
OwnedStream create_stream(int32_t device);

class Event {
 public:
  explicit Event(int32_t device);

  void record(const ferry_stream &stream);
  [[nodiscard]] bool is_complete() const;
  void synchronize() const;
  void hold_back(const ferry_stream &stream) const;
  [[nodiscard]] int32_t device() const { return object_.get_deleter().device; }

 private:
  struct Destroy {
    int32_t device;
    void operator()(void *object) const;
  };

  std::unique_ptr<void, Destroy> object_;
};

}  // namespace ferry::core
