#include "transform/calls/call.hpp"

#include <algorithm>

#include "memory/pool.hpp"
#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"
#include "transform/calls/execute.hpp"

namespace ferry::core {

Call Call::part(int64_t from, int64_t most) const {
  Call call = *this;
  call.count = std::min(most, count - from);
  call.first += from;
  for (Operand &operand : call.operands) operand = operand.part(from, call.count);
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

void start(const Call &call, const Terms &terms, std::atomic<bool> &has_queued_work,
           const std::function<void()> &body) {
  if (std::ranges::none_of(call.operands, &Operand::is_output)) return;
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
    body();
    unrepeatable([&] {
      pool::check_scratch_waits();
      if (!synchronous) return;
      synchronize(call.stream);
      if (runtime().has_devices) pool::collect_finished();
    });
  } catch (...) {
    // Work left queued would use the caller's arrays, and the next call would hear of its failure.
    const ferry_stream_group &streams = *runtime().table.streams;
    if (synchronous) streams.synchronize(streams.context, call.stream.object);
    throw;
  }
}

void clear(const Operand &operand, const ferry_stream &stream) {
  const Runs runs(operand.layout, operand.layout);
  runs.for_each([&](size_t at, size_t) { fill(operand.data + at, 0, runs.bytes(), stream); });
}

}  // namespace ferry::core
