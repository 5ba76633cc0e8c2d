// The process's choice of device.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/error.hpp"
#include "runtime/log.hpp"
#include "runtime/loss.hpp"

namespace ferry::core {

// `source` is where the number came from, for the message.
void check_device_exists(int32_t device, const char *source);

// Makes the default choice if none has been made.
int32_t chosen_device();

// The device that the calling thread's vendor calls go to.
int32_t current_device();

// False if the process has no context, so that no device has work to wait for. It makes none.
bool may_have_work(int32_t device);

// Makes a device current for this thread, then restores the caller's. It throws if that is lost.
class DeviceScope {
 public:
  explicit DeviceScope(int32_t device);
  ~DeviceScope();
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &operator=(const DeviceScope &) = delete;

 private:
  int32_t device_;
  int32_t restore_ = -1;
};

// Waits for all work on the current device.
void synchronize_device();

// Call once a backend with devices has started.
void watch_for_fork_and_exit();

// A child of fork cannot use its parent's device contexts, so its calls on a device are refused.
void check_not_forked();

// In such a child, or so late in exit that the vendor's runtime may have shut down. Device objects
// are then left to the system.
bool is_past_the_vendor();

// For destructors, which can only log a failure. `body` runs on `device`, unless that is -1. It
// runs even if the device cannot be selected, since vendors free their objects from any device.
// The failures of a lost device are no news.
template <class Body>
void clean_up(const char *what, int32_t device, const Body &body) noexcept {
  if (device >= 0 && is_past_the_vendor()) return;
  const auto attempt = [&](const auto &step) {
    if (guarded(what, step) != FERRY_SUCCESS && !notice_loss(device, ferry_last_error()))
      write_log(FERRY_LOG_ERROR, ferry_last_error());
  };
  std::optional<DeviceScope> scope;
  if (device >= 0 && !is_lost(device)) attempt([&] { scope.emplace(device); });
  attempt(body);
}

}  // namespace ferry::core
