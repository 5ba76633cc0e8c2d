// Locks that a child of fork can take, whatever its parent's other threads were doing.
#pragma once

#include <pthread.h>

#include <atomic>
#include <memory>
#include <mutex>

namespace ferry::toolkit {

// For a brief lock, under which no other is taken. Each fork waits for it. Call this once, as the
// library is loaded.
template <std::mutex &mutex>
bool hold_across_fork() {
  return pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); }) == 0;
}

// The forks between this process and the one that loaded the library.
inline constinit std::atomic<uint32_t> fork_depth{0};
inline constinit std::mutex renewal_mutex;
inline const bool counts_forks = hold_across_fork<renewal_mutex>() &&
                                 pthread_atfork(nullptr, nullptr, [] { ++fork_depth; }) == 0;

// For a lock that may be held too long for a fork to wait. A child gets a new one, so what it
// guards must be usable at every step of a change.
template <class Mutex>
class RenewedInChild {
 public:
  Mutex &get() {
    if (depth_ != fork_depth) {
      const std::lock_guard lock(renewal_mutex);
      if (depth_ != fork_depth) std::construct_at(&mutex_);
      depth_ = fork_depth.load();
    }
    return mutex_;
  }

 private:
  Mutex mutex_;
  std::atomic<uint32_t> depth_{0};
};

}  // namespace ferry::toolkit
