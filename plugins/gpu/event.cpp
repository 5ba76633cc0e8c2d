#include "gpu/event.hpp"

#include <mutex>
#include <unordered_set>

#include "gpu/capture.hpp"

namespace ferry::gpu {
namespace {

// Taken before an event's own.
std::mutex all_mutex;

// Never destroyed, since the pool's events never are.
std::unordered_set<Event *> &all_events() {
  static auto &all = *new std::unordered_set<Event *>;
  return all;
}

}  // namespace

Event::Event() : handle_(vendor::create_event()) {
  try {
    const std::lock_guard lock(all_mutex);
    all_events().insert(this);
  } catch (...) {
    clean_up([&] { vendor::destroy_event(handle_); });
    throw;
  }
}

Event::~Event() {
  {
    const std::lock_guard lock(all_mutex);
    all_events().erase(this);
  }
  if (!life_.is_over()) clean_up([&] { vendor::destroy_event(handle_); });
}

void Event::record(void *stream) {
  const std::lock_guard lock(mutex_);
  if (life_.is_over()) {
    const Life now;
    handle_ = vendor::create_event();
    life_ = now;
    is_recorded_ = false;
  }
  vendor::record_event(handle_, handle_of(stream));
  is_recorded_ = true;
  stream_ = stream;
}

void Event::hold_back(void *stream) const {
  const std::shared_lock lock(mutex_);
  if (is_pending()) vendor::wait_for_event(handle_of(stream), handle_);
}

void Event::synchronize() const {
  const BesideCapture beside;
  const std::shared_lock lock(mutex_);
  if (is_pending()) vendor::synchronize_event(handle_);
}

bool Event::is_complete() const {
  const BesideCapture beside;
  const std::shared_lock lock(mutex_);
  if (!is_pending()) return true;
  return !vendor::is_capturing(handle_of(stream_)) && vendor::is_complete(handle_);
}

void Event::detach_from(void *stream) noexcept {
  const BesideCapture beside;
  const std::lock_guard all_lock(all_mutex);
  for (Event *const event : all_events()) {
    // Another thread may be waiting for another stream's event, with its lock held.
    if (event->stream_ != stream) continue;
    const std::lock_guard lock(event->mutex_);
    if (event->stream_ != stream) continue;
    if (event->is_pending()) clean_up([&] { vendor::synchronize_event(event->handle_); });
    event->is_recorded_ = false;
    event->stream_ = nullptr;
  }
}

}  // namespace ferry::gpu
