// The simulated machine: its settings, its lock, and a count of everything that is done to it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "gpu/context.hpp"

namespace ferry::gpu::sim {

inline constexpr int32_t most_devices = 16;

struct Counters {
  int64_t calls = 0;
  int64_t launches = 0;  // kernels, fills and FFTs
  int64_t bytes_copied = 0;
  // Read and written by launches. An FFT counts one pass over its data for each axis, and a
  // kernel's thread one complex value in and one out.
  int64_t bytes_moved = 0;
  int64_t plans_made = 0;
  // Alive now.
  int64_t blocks = 0;
  int64_t streams = 0;
  int64_t events = 0;
  int64_t plans = 0;
};

// One device's events and FFT plans. A reset ends them, but their records stay, so that a later use
// is caught.
class Handles {
 public:
  void add(const void *record) { alive_.insert(hidden(record)); }
  void remove(const void *record) { alive_.erase(hidden(record)); }
  void end_all() {
    for (const uintptr_t address : std::exchange(alive_, {})) ended_.push_back(~address);
  }

 private:
  // A leak checker must not find the living ones here, but only with their owners.
  static uintptr_t hidden(const void *record) { return ~reinterpret_cast<uintptr_t>(record); }

  std::set<uintptr_t> alive_;
  std::vector<uintptr_t> ended_;
};

struct Machine {
  // Queued work runs under it, and may come back in through the pool.
  std::recursive_mutex mutex;
  int32_t devices = 2;
  size_t memory = size_t{4} << 30;  // of each device
  int64_t failing_call = 0;         // counted from 1; 0 is none
  // From this call on, all that need a context fail, as CUDA's do after a kernel's fault. If that
  // call is a wait, its work is done first. No other queued work ever runs.
  int64_t dying_call = 0;
  bool is_dead = false;
  bool has_stopped = false;  // which it has from the next call on
  bool is_busy = false;      // every device refuses a context
  int32_t wave = 32;
  size_t shared_bytes = size_t{64} << 10;  // for a block
  bool has_fft = true;
  bool is_like_cufft = false;
  std::array<std::atomic<uint64_t>, most_devices> resets{};
  std::array<Handles, most_devices> handles;
  Counters counters;
  // Of ferry's own kernel, since this was last cleared: its threads' turns, and those that had
  // work.
  std::array<int64_t, 2> first_launch{};
};

// Never destroyed.
Machine &machine();

[[noreturn]] void fail(const std::string &message, ferry_status status = FERRY_FAILURE);

// One vendor call. It holds the lock, and fails if it is the one that was chosen to.
class VendorCall {
 public:
  // A call that waits or frees does its work even so, as a real one does, and reports in finish().
  // One that only `asks` needs no context.
  enum Kind : uint8_t { starts, ends, asks };

  explicit VendorCall(const char *name, Kind kind = starts);

  // Also reports a fault of the queued work that has run.
  void finish() const;

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  std::string injected_;
};

// Keeps the first, for the next call that waits or frees.
void note_fault(const std::string &message);

// Plays a caller who resets the working device. Its blocks, streams, events and plans are then
// gone, and a device that has died works again.
void reset_device();

// The thread's device. As on real ones, it is 0 if none was selected.
int32_t working_device();

}  // namespace ferry::gpu::sim
