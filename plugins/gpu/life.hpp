// A caller may reset a device, as SIRIUS does when it finalizes. That destroys every block, stream,
// event and plan on it, and their addresses may then be someone else's. So each of ferry's objects
// knows its *life*: the time between two resets, in which it was made.
#pragma once

#include <cstdint>

namespace ferry::gpu {

// For the table's entry. It asks the vendor.
uint64_t count_resets(int32_t device) noexcept;

class Life {
 public:
  // That of the current device.
  Life();

  // The first asks the vendor. The second gives the latest answer, which is enough within a call.
  [[nodiscard]] bool is_over() const { return count_resets(device_) != resets_; }
  [[nodiscard]] bool was_over() const;
  [[nodiscard]] int32_t device() const { return device_; }

 private:
  int32_t device_;
  uint64_t resets_;
};

}  // namespace ferry::gpu
