#include "transform/call.hpp"

#include <algorithm>

#include "memory/pool.hpp"
#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/batch.hpp"

namespace ferry::core {
namespace {

void check_and_locate(Operand &operand, const Terms &terms) {
  if (operand.is_empty()) return;
  operand.layout.check(operand.name);
  if (operand.data == nullptr) {
    refuse("{} is null. Pass an array of {} bytes.", operand.name, operand.layout.span_bytes());
  }
  const ElementType type = operand.layout.type;
  if (reinterpret_cast<uintptr_t>(operand.data) % type.real_bytes() != 0) {
    refuse("{} is at {}. Align it to {} bytes, as an array of {} is.", operand.name,
           fmt::ptr(operand.data), type.real_bytes(), type.is_single ? "floats" : "doubles");
  }
  operand.location = locate(operand.data);
  check_device(operand.location, operand.name, terms.device, terms.owner);
}

// Each line along axis 0 starts at the same byte in both, and covers bytes of its own.
bool coincide(const Layout &a, const Layout &b) {
  const bool one_is_real = a.type.is_complex != b.type.is_complex;
  for (size_t axis = 0; axis < a.axes.size(); ++axis) {
    const Layout::Axis &x = a.axes[axis];
    const Layout::Axis &y = b.axes[axis];
    if (x.extent == 1 && y.extent == 1) continue;
    const bool same = axis == 0 && one_is_real
                          ? x.stride == 1 && y.stride == 1
                          : x.stride * a.type.bytes() == y.stride * b.type.bytes();
    if (!same) return false;
  }
  return true;
}

void check_overlap(const Operand &other, const Operand &output, const char *in_place) {
  const size_t bytes = other.layout.span_bytes();
  if (!overlap(other.data, bytes, output.data, output.layout.span_bytes())) return;
  if (in_place != nullptr && other.data == output.data) {
    if (coincide(other.layout, output.layout)) return;
    refuse(
        "{} and {} are both at {}, but their layouts overlap without coinciding. Use separate "
        "arrays, or {}.",
        other.name, output.name, fmt::ptr(other.data), in_place);
  }
  refuse("{} ({} bytes at {}) and {} ({} bytes at {}) overlap. Use separate arrays.", other.name,
         bytes, fmt::ptr(other.data), output.name, output.layout.span_bytes(),
         fmt::ptr(output.data));
}

}  // namespace

Call Call::part(int64_t from, int64_t most) const {
  Call call = *this;
  call.count = std::min(most, count - from);
  call.first += from;
  for (Operand &operand : call.operands) operand = operand.part(from, call.count);
  return call;
}

Call Call::step(const Operand &from, const Operand &to, double factor, const Operand &third) const {
  return {.operands = {from.as(Role::read), to, third, {}},
          .count = from.layout.axes[Layout::batch].extent,
          .scale = factor,
          .stream = stream};
}

void admit(Call &call, const Terms &terms) {
  toolkit::check_batch(call.count);
  call.stream = stream_on(terms.stream, terms.device, terms.owner);
  for (Operand &operand : call.operands) {
    // With no fields, no array is needed.
    if (call.count == 0) operand = {};
    check_and_locate(operand, terms);
  }
  for (const Operand &other : call.operands) {
    if (&other == &call.output()) continue;
    check_overlap(other, call.output(), &other == &call.input() ? terms.in_place : nullptr);
  }
}

void start(const Call &call, const Terms &terms, std::atomic<bool> &has_queued_work,
           const std::function<void()> &body) {
  if (call.output().is_empty()) return;
  const DeviceScope scope(terms.device);
  const bool synchronous =
      terms.stream == nullptr || std::ranges::any_of(call.operands, [](const Operand &operand) {
        return !operand.is_empty() && operand.location.is_pageable();
      });
  if (!synchronous) has_queued_work = true;
  body();
  if (!synchronous) return;
  synchronize(call.stream);
  if (runtime().has_devices) pool::collect_finished();
}

void clear(const Operand &operand, const ferry_stream &stream) {
  const Runs runs(operand.layout, operand.layout);
  runs.for_each([&](size_t at, size_t) { fill(operand.data + at, 0, runs.bytes(), stream); });
}

}  // namespace ferry::core
