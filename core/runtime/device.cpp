#include "runtime/device.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <utility>

#include "runtime/error.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/struct_size.hpp"

namespace ferry::core {
namespace {

std::atomic<int32_t> chosen{-1};
thread_local int32_t overriding = FERRY_DEVICE_CHOSEN;
bool is_child = false;
std::atomic<bool> is_exiting{false};

int32_t device_count() {
  check_not_forked();
  int32_t count = 0;
  invoke(runtime().table.devices, &ferry_device_group::count, &count);
  if (count < 1) fail(FERRY_UNAVAILABLE, "backend {} has no device", runtime().backend);
  return count;
}

int32_t callers_device() {
  check_not_forked();
  int32_t device = -1;
  invoke(runtime().table.devices, &ferry_device_group::current, &device);
  return device;
}

// An MPICH with CUDA support makes a context on device 0 in MPI_Init. libferry links no MPI, so it
// asks the one that the process has, by calls whose arguments are the same in every MPICH.
bool mpi_may_have_made_a_context() {
  const auto says = [](const char *name, auto... first) {
    const auto call =
        reinterpret_cast<int (*)(decltype(first)..., int *)>(dlsym(RTLD_DEFAULT, name));
    int answer = 0;
    return call != nullptr && call(first..., &answer) == 0 && answer != 0;
  };
  constexpr int cuda = 0;  // MPIX_GPU_SUPPORT_CUDA
  return says("MPI_Initialized") && !says("MPI_Finalized") && says("MPIX_GPU_query_support", cuda);
}

int32_t default_device() {
  // The host ignores FERRY_DEVICE, so that one job script suits every node.
  if (!runtime().has_devices) return 0;
  const Settings &settings = runtime().settings;
  if (settings.device) {
    check_device_exists(*settings.device, "FERRY_DEVICE");
    return *settings.device;
  }
  int32_t device = -1;
  invoke(runtime().table.devices, &ferry_device_group::in_use, &device);
  if (device > 0 || (device == 0 && settings.launch.local_rank == 0)) return device;
  if (device == 0) {
    if (!mpi_may_have_made_a_context()) return 0;
    log(FERRY_LOG_INFO,
        "the context on device 0 may be MPI's, so the node-local rank chooses the device. Call "
        "ferry_device_set to choose another.");
  }
  return settings.launch.local_rank % device_count();
}

}  // namespace

void check_device_exists(int32_t device, const char *source) {
  const int32_t count = device_count();
  if (device < 0 || device >= count) {
    refuse("{} is {}, but backend {} has {} here. Choose from 0 to {}.", source, device,
           runtime().backend, count == 1 ? "one device" : fmt::format("{} devices", count),
           count - 1);
  }
}

void watch_for_fork_and_exit() {
  pthread_atfork(nullptr, nullptr, [] { is_child = true; });
  std::atexit([] { is_exiting = true; });
}

bool is_past_the_vendor() {
  return is_child || is_exiting;
}

void check_not_forked() {
  if (!is_child) return;
  fail(FERRY_UNAVAILABLE,
       "backend {} cannot be used in a child of fork. Fork before the first ferry call, or exec.",
       runtime().backend);
}

int32_t chosen_device() {
  check_not_forked();
  int32_t device = overriding >= 0 ? overriding : chosen.load();
  if (device < 0) {
    chosen.compare_exchange_strong(device, default_device());
    device = chosen;
  }
  return device;
}

int32_t current_device() {
  int32_t device = -1;
  try {
    device = callers_device();
  } catch (const Error &error) {
    if (!is_lost_after(chosen_device(), error)) throw;
  }
  return device >= 0 ? device : chosen_device();
}

bool may_have_work(int32_t device) {
  if (has_had_context(device)) return true;
  invoke(runtime().table.devices, &ferry_device_group::in_use, &device);
  return device >= 0;
}

// A thread that had no context is left on ferry's device: going back would make it one elsewhere.
DeviceScope::DeviceScope(int32_t device) : device_(device) {
  if (!runtime().has_devices) return;
  check_not_forked();
  if (is_lost(device)) throw_loss(device);
  try {
    if (const int32_t before = callers_device(); before != device) {
      invoke(runtime().table.devices, &ferry_device_group::select, device);
      restore_ = before;
    }
  } catch (const Error &error) {
    // A device that is too full for a context gives a lack of memory.
    if (notice_loss(device, error.what())) throw_loss(device);
    throw;
  }
  note_context(device);
}

DeviceScope::~DeviceScope() {
  if (restore_ < 0) return;
  clean_up("restoring the caller's device", -1, [&] {
    try {
      invoke(runtime().table.devices, &ferry_device_group::select, restore_);
    } catch (const Error &error) {
      if (!is_lost_after(device_, error)) throw;
    }
  });
}

void synchronize_device() {
  invoke(runtime().table.devices, &ferry_device_group::synchronize);
}

}  // namespace ferry::core

using namespace ferry::core;

ferry_status ferry_device_api(const char **api) {
  return guarded(__func__, [&] { require(api, "api") = runtime().table.streams->api; });
}

ferry_status ferry_device_count(int32_t *count) {
  return guarded(__func__, [&] { require(count, "count") = device_count(); });
}

ferry_status ferry_device_set(int32_t device) {
  return guarded(__func__, [&] {
    check_device_exists(device, "device");
    chosen = device;
  });
}

ferry_status ferry_device_get(int32_t *device) {
  return guarded(__func__, [&] { require(device, "device") = chosen_device(); });
}

ferry_status ferry_device_override(int32_t device, int32_t *before) {
  return guarded(__func__, [&] {
    if (device == FERRY_DEVICE_CURRENT) device = current_device();
    if (device != FERRY_DEVICE_CHOSEN) check_device_exists(device, "device");
    const int32_t earlier = std::exchange(overriding, device);
    if (before != nullptr) *before = earlier;
  });
}

ferry_status ferry_device_activate() {
  return guarded(__func__, [] {
    const int32_t device = chosen_device();
    if (runtime().has_devices && callers_device() != device) {
      invoke(runtime().table.devices, &ferry_device_group::select, device);
    }
  });
}

ferry_status ferry_device_describe(ferry_device_info *info) {
  return guarded(__func__, [&] {
    const DeviceScope scope(chosen_device());
    ferry_device_info found{};
    found.struct_size = sizeof found;
    invoke(runtime().table.devices, &ferry_device_group::describe, &found);
    found.name[sizeof found.name - 1] = '\0';
    ferry::toolkit::write_output(found, info, "info");
  });
}

ferry_status ferry_device_synchronize() {
  return guarded(__func__, [] {
    const DeviceScope scope(chosen_device());
    synchronize_device();
  });
}
