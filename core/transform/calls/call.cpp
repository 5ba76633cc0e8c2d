#include "transform/calls/call.hpp"

#include <algorithm>
#include <utility>

#include "memory/pool.hpp"
#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"
#include "transform/calls/execute.hpp"

namespace ferry::core {
namespace {

void run_with_device(const Call &call, const Terms &terms, std::atomic<bool> &has_queued_work,
                     const std::function<void(const Call &)> &body) {
  const DeviceScope scope(terms.device);
  if (const uint64_t resets = pool::notice_resets(terms.device);
      terms.resets.value_or(resets) != resets) {
    refuse("device {} has been reset since the plan was made. Destroy the plan, and make it again.",
           terms.device);
  }
  const bool synchronous =
      terms.stream == nullptr || std::ranges::any_of(call.operands, [](const Operand &operand) {
        return !operand.is_empty() && operand.location.is_pageable();
      });
  if (!synchronous) has_queued_work = true;
  pool::forget_scratch_waits();
  try {
    body(call);
    unrepeatable([&] {
      pool::check_scratch_waits();
      if (!synchronous) return;
      synchronize(call.stream);
      if (runtime().has_devices) pool::collect_finished();
    });
  } catch (...) {
    // Work left queued would use the caller's arrays, and the next call would hear of its failure.
    if (synchronous) synchronize_quietly(call.stream);
    throw;
  }
}

}  // namespace

Call Call::part(int64_t from, int64_t most) const {
  Call call = *this;
  call.count = std::min(most, count - from);
  call.first += from;
  for (Operand &operand : call.operands) operand = operand.part(from, call.count);
  return call;
}

Call Call::rest() const {
  Call call = done != nullptr && *done > 0 ? part(*done, count) : *this;
  call.stream = no_device;
  call.done = nullptr;
  return call;
}

Call Call::for_host() const {
  Call call = *this;
  if (std::exchange(call.done, nullptr) != nullptr) call.stream = no_device;
  return call;
}

Call Call::step(const Operand &from, const Operand &to, double factor, const Operand &third) const {
  return {.operands = {from.as(Role::read), to, third},
          .count = from.fields(),
          .scale = factor,
          .stream = stream};
}

void admit(Call &call, const Terms &terms) {
  toolkit::check_operands(call.operands, call.count, terms.in_place);
  call.stream = stream_on(terms.stream, terms.device, terms.owner);
  for (Operand &operand : call.operands) {
    if (operand.is_empty()) continue;
    operand.location = locate(operand.data);
    check_device(operand.location, operand.name, terms.device, terms.owner);
  }
}

bool is_placeable(const Call &call) {
  return call.stream.object == nullptr && host_can_take_over(call);
}

bool host_can_take_over(const Call &call) {
  return runtime().has_devices && std::ranges::all_of(call.operands, [&](const Operand &operand) {
           return operand.is_empty() || operand.location.is_pageable() ||
                  (operand.location.type == FERRY_MEMORY_PINNED && call.stream.object == nullptr);
         });
}

void start(const Call &call, const Terms &terms, std::atomic<bool> &has_queued_work,
           const std::function<void(const Call &)> &body) {
  if (std::ranges::none_of(call.operands, &Operand::is_output)) return;
  if (!host_can_take_over(call)) {
    if (!unless_lost(terms.device, [&] { run_with_device(call, terms, has_queued_work, body); }))
      throw_loss(terms.device);
    return;
  }
  int64_t done = 0;
  bool is_complete = false;
  Call counted = call;
  if (call.keep != 0 || call.output().is_read() || call.is_in_place()) counted.done = &done;
  const auto counting = [&](const Call &whole) {
    if (whole.done != nullptr) synchronize(whole.stream);
    body(terms.is_on_host ? whole.for_host() : whole);
    is_complete = whole.done != nullptr;
  };
  const bool is_for_host =
      terms.is_on_host || runtime().settings.placement == toolkit::Placement::host;
  const bool needs_device = !is_for_host || terms.stream != nullptr || may_have_work(terms.device);
  if (needs_device && unless_lost(terms.device, [&] {
        run_with_device(counted, terms, has_queued_work, std::cref(counting));
      }))
    return;
  if (!is_complete && counted.has_rest()) body(counted.rest());
}

void clear(const Operand &operand, const ferry_stream &stream) {
  const Runs runs(operand.layout, operand.layout);
  runs.for_each([&](size_t at, size_t) { fill(operand.data + at, 0, runs.bytes(), stream); });
}

}  // namespace ferry::core
