#include "sim/machine.hpp"

#include <array>
#include <cstdio>
#include <limits>
#include <utility>

#include "sim/memory.hpp"
#include "sim/queue.hpp"
#include "toolkit/variables.hpp"

namespace ferry::gpu::sim {
namespace {

thread_local int32_t selected = -1;
std::array<bool, most_devices> has_context{};

std::string &fault() {
  static auto &first = *new std::string;
  return first;
}

}  // namespace

Machine &machine() {
  static auto &only = *new Machine;
  return only;
}

void fail(const std::string &message, ferry_status status) {
  throw Failure(status, "sim: " + message);
}

VendorCall::VendorCall(const char *name, Kind kind) : lock_(machine().mutex) {
  Machine &m = machine();
  m.has_stopped = m.is_dead;
  m.is_dead |= ++m.counters.calls == m.dying_call;
  if (m.counters.calls == m.failing_call)
    injected_ = fmt::format("call {}, {}, fails as FERRY_SIM_FAIL asks", m.failing_call, name);
  if (m.is_dead && kind != asks)
    injected_ = fmt::format("{} fails, since the card died at call {}", name, m.dying_call);
  if (kind != ends && !injected_.empty()) fail(injected_);
}

void VendorCall::finish() const {
  if (!fault().empty()) fail(std::exchange(fault(), {}));
  if (!injected_.empty()) fail(injected_);
}

void note_fault(const std::string &message) {
  if (fault().empty()) fault() = message.substr(message.starts_with("sim: ") ? 5 : 0);
}

void reset_device() {
  const std::lock_guard lock(machine().mutex);
  machine().is_dead = machine().has_stopped = false;
  machine().dying_call = 0;
  drop_queues(working_device());
  drop_blocks(working_device());
  machine().handles[working_device()].end_all();
  ++machine().resets[working_device()];
}

int32_t working_device() {
  if (machine().is_busy) fail("the device is busy, and refuses a context");
  selected = std::max(selected, 0);
  has_context[selected] = true;
  return selected;
}

}  // namespace ferry::gpu::sim

namespace ferry::gpu::vendor {

using namespace sim;

const char *const api = "sim";
const char *const runtime_library = nullptr;

int32_t probe() {
  Machine &m = machine();
  m.devices = toolkit::read_integer("FERRY_SIM_DEVICES", 1, most_devices);
  m.memory = toolkit::read_bytes("FERRY_SIM_MEMORY");
  m.failing_call = toolkit::read_integer("FERRY_SIM_FAIL", 0, std::numeric_limits<int32_t>::max());
  m.dying_call = toolkit::read_integer("FERRY_SIM_DEATH", 0, std::numeric_limits<int32_t>::max());
  m.is_busy = toolkit::read_switch("FERRY_SIM_BUSY");
  m.wave =
      32 << toolkit::read_choice("FERRY_SIM_WAVE", std::array<std::string_view, 2>{"32", "64"});
  m.shared_bytes = toolkit::read_bytes("FERRY_SIM_SHARED_MEMORY");
  constexpr std::array<std::string_view, 3> ffts{"hipfft", "cufft", "off"};
  const std::string_view fft = ffts[toolkit::read_choice("FERRY_SIM_FFT", ffts)];
  m.has_fft = fft != "off";
  m.is_like_cufft = fft == "cufft";
  return 0;
}

int32_t device_count() {
  const VendorCall call(__func__, VendorCall::asks);
  return machine().devices;
}

int32_t current_device() {
  const VendorCall call(__func__);
  return selected;
}

int32_t device_in_use() {
  const VendorCall call(__func__, VendorCall::asks);
  if (selected >= 0) return selected;
  const auto *const found = std::ranges::find(has_context, true);
  return found == has_context.end() ? -1 : static_cast<int32_t>(found - has_context.begin());
}

void select_device(int32_t device) {
  const VendorCall call(__func__);
  if (device < 0 || device >= machine().devices) fail(fmt::format("there is no device {}", device));
  if (!machine().is_busy) selected = device;
  working_device();
}

// The device's count of resets stands for the block.
Witness place_witness() {
  std::atomic<uint64_t> &resets = machine().resets[std::max(selected, 0)];
  return {&resets, resets + 1};
}

bool is_still_there(const Witness &witness) {
  return *static_cast<std::atomic<uint64_t> *>(witness.block) + 1 == witness.number;
}

void describe_device(ferry_device_info &info) {
  const VendorCall call(__func__);
  std::snprintf(info.name, sizeof info.name, "simulated GPU");
  info.total_bytes = machine().memory;
  info.free_bytes = free_bytes();
}

}  // namespace ferry::gpu::vendor
