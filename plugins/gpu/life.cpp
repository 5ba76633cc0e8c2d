#include "gpu/life.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "gpu/capture.hpp"

namespace ferry::gpu {
namespace {

struct Watch {
  std::mutex mutex;
  vendor::Witness witness;
  bool is_placed = false;
  std::atomic<uint64_t> resets = 0;
};

// A device past these is not watched.
constinit std::array<Watch, 64> watches;

Watch *watch_of(int32_t device) {
  return device >= 0 && device < std::ssize(watches) ? &watches[device] : nullptr;
}

}  // namespace

uint64_t count_resets(int32_t device) noexcept {
  Watch *const watch = watch_of(device);
  if (watch == nullptr) return 0;
  const std::lock_guard lock(watch->mutex);
  if (watch->is_placed && watch->witness.number != 0 && !vendor::is_still_there(watch->witness)) {
    watch->is_placed = false;
    ++watch->resets;
  }
  return watch->resets;
}

Life::Life() : device_(std::max(vendor::current_device(), 0)), resets_(count_resets(device_)) {
  Watch *const watch = watch_of(device_);
  if (watch == nullptr) return;
  const std::lock_guard lock(watch->mutex);
  if (watch->is_placed) return;
  const BesideCapture beside;
  watch->witness = vendor::place_witness();
  watch->is_placed = watch->witness.block != nullptr;
}

bool Life::was_over() const {
  const Watch *const watch = watch_of(device_);
  return watch != nullptr && watch->resets != resets_;
}

}  // namespace ferry::gpu
