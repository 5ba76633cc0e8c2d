#include "transform/calls/copy_lanes.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "memory/pool.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"

namespace ferry::core {
struct CopyLanes::Lanes {
  explicit Lanes(int32_t device)
      : stored{Event(device), Event(device), Event(device)},
        downloads(create_stream(device)),
        uploads(create_stream(device)),
        event(device) {}

  std::array<Event, slots> stored;
  OwnedStream downloads;
  OwnedStream uploads;
  Event event;  // while idle, it marks the end of the last download
  ferry_stream last_user;
};

namespace {

// Streams are slow to make, so they are kept until the pool is trimmed.
struct Idle {
  Idle() {
    pool::add_reclaimer(
        [](void *context) {
          auto &self = *static_cast<Idle *>(context);
          std::list<CopyLanes::Lanes> dropped;
          const std::lock_guard lock(self.mutex);
          dropped.swap(self.lanes);
        },
        this);
  }

  std::mutex mutex;
  std::list<CopyLanes::Lanes> lanes;
};

// Never destroyed: no vendor call may come from a static destructor.
Idle &idle() {
  static auto &all = *new Idle;
  return all;
}

}  // namespace

// Lanes that are busy for another stream would make this one wait for that.
CopyLanes::CopyLanes(const ferry_stream &stream) : stream_(stream) {
  {
    const std::lock_guard lock(idle().mutex);
    const auto found = std::ranges::find_if(idle().lanes, [&](const Lanes &lanes) {
      return lanes.last_user == stream ||
             (lanes.last_user.device == stream.device && lanes.event.is_complete());
    });
    if (found != idle().lanes.end()) taken_.splice(taken_.begin(), idle().lanes, found);
  }
  if (taken_.empty()) taken_.emplace_back(stream.device);
  taken_.front().last_user = stream;
  order(stream_, uploads());
}

CopyLanes::~CopyLanes() = default;

const ferry_stream &CopyLanes::uploads() const {
  return *taken_.front().uploads;
}

const ferry_stream &CopyLanes::downloads() const {
  return *taken_.front().downloads;
}

Event &CopyLanes::stored(size_t slot) {
  return taken_.front().stored[slot];
}

void CopyLanes::join() {
  order(downloads(), stream_);
  const std::lock_guard lock(idle().mutex);
  idle().lanes.splice(idle().lanes.begin(), taken_);
}

// A wait is for what the event holds at that moment, so one event serves them all.
void CopyLanes::order(const ferry_stream &earlier, const ferry_stream &later) {
  Event &event = taken_.front().event;
  event.record(earlier);
  event.hold_back(later);
}

}  // namespace ferry::core
