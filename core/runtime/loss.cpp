#include "runtime/loss.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>

#include "runtime/device.hpp"
#include "runtime/runtime.hpp"

namespace ferry::core {
namespace {

struct Health {
  std::atomic<bool> has_had_context{false};
  std::atomic<uint64_t> lost_in{0};  // a life, or 0
  std::array<char, 600> story{};
};

constinit std::array<Health, 64> healths;
constinit std::mutex mutex;  // guards the stories

Health &health_of(int32_t device) {
  return healths[static_cast<size_t>(device) % healths.size()];
}

// A reset starts a new life. They count from 1.
uint64_t life_of(int32_t device) {
  const auto resets = started.load()->table.resets;
  return resets != nullptr && !is_past_the_vendor() ? resets(device) + 1 : 1;
}

// Making an event needs a context, and waits for nothing.
bool answers(int32_t device) {
  const ferry_device_group &devices = *started.load()->table.devices;
  const ferry_stream_group &streams = *started.load()->table.streams;
  int32_t before = -1;
  if (devices.current(devices.context, &before) != FERRY_SUCCESS ||
      (before != device && devices.select(devices.context, device) != FERRY_SUCCESS))
    return false;
  void *event = nullptr;
  const ferry_status status = streams.event_create(streams.context, &event);
  if (status == FERRY_SUCCESS) streams.event_destroy(streams.context, event);
  if (before >= 0 && before != device) devices.select(devices.context, before);
  return status == FERRY_SUCCESS || status == FERRY_OUT_OF_MEMORY;
}

}  // namespace

bool is_lost(int32_t device) noexcept {
  if (device < 0) return false;
  const uint64_t life = health_of(device).lost_in;
  return life != 0 && life == life_of(device);
}

bool notice_loss(int32_t device, const char *cause) noexcept {
  if (is_lost(device)) return true;
  const Runtime *const current = started;
  if (device < 0 || current == nullptr || !current->has_devices || is_past_the_vendor())
    return false;
  const bool has_worked = has_had_context(device);
  if ((!has_worked && !current->host_is_an_option) || answers(device)) return false;
  const std::lock_guard lock(mutex);
  if (is_lost(device)) return true;
  Health &health = health_of(device);
  std::snprintf(health.story.data(), health.story.size(), "device %d of backend %s %s (%.400s)",
                device, current->backend.c_str(),
                has_worked ? "has failed for good" : "refuses a context", cause);
  health.lost_in = life_of(device);
  std::array<char, 700> warning{};
  std::snprintf(warning.data(), warning.size(),
                "%s. Calls on host arrays run on the host from now on.", health.story.data());
  if (logs(FERRY_LOG_WARN)) write_log(FERRY_LOG_WARN, warning.data());
  return true;
}

void throw_loss(int32_t device) {
  const std::lock_guard lock(mutex);
  fail(FERRY_FAILURE, "{}. Use host arrays and no stream, or start again on another device.",
       health_of(device).story.data());
}

void note_context(int32_t device) noexcept {
  if (!has_had_context(device)) health_of(device).has_had_context = true;
}

bool has_had_context(int32_t device) noexcept {
  return health_of(device).has_had_context;
}

}  // namespace ferry::core
