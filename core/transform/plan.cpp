#include "transform/plan.hpp"

#include <algorithm>

#include "memory/location.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/batch.hpp"

namespace ferry::core {
namespace {

// Returns whether the array makes the call synchronous.
bool check_array(const void *array, const Layout &layout, const char *name, int32_t device) {
  layout.check(name);
  if (layout.is_empty()) return false;
  if (array == nullptr) refuse("{} is null. Pass an array of {} bytes.", name, layout.span_bytes());
  if (reinterpret_cast<uintptr_t>(array) % alignof(double) != 0) {
    refuse("{} is at {}. Align it to 8 bytes, as an array of doubles is.", name, array);
  }
  const Location location = locate(array);
  check_device(location, name, device, "the plan");
  return location.is_pageable();
}

// Each line along axis 0 starts at the same byte in both, and covers bytes of its own.
bool coincide(const Layout &a, const Layout &b) {
  const bool one_is_real = a.element_bytes != b.element_bytes;
  for (size_t axis = 0; axis < a.axes.size(); ++axis) {
    const Layout::Axis &x = a.axes[axis];
    const Layout::Axis &y = b.axes[axis];
    if (x.extent == 1 && y.extent == 1) continue;
    const bool same = axis == 0 && one_is_real
                          ? x.stride == 1 && y.stride == 1
                          : x.stride * a.element_bytes == y.stride * b.element_bytes;
    if (!same) return false;
  }
  return true;
}

}  // namespace

Plan::~Plan() {
  if (has_queued_work_) clean_up("destroying a plan", device_, synchronize_device);
  clean_up("destroying a plan", device_, [&] { operation_.reset(); });
  // Still there only if the vendor is out of reach.
  std::ignore = operation_.release();
}

void Plan::check_overlap(const Work &work, const Layout &from, const Layout &to,
                         const char *input_name, const char *output_name) const {
  if (!overlap(work.input, from.span_bytes(), work.output, to.span_bytes())) return;
  if (traits_.allows_in_place && work.input == work.output) {
    if (coincide(from, to)) return;
    refuse(
        "{} and {} are both at {}, but their layouts overlap without coinciding. Use separate "
        "arrays, or the strides and distances that ferry/fft.h gives for working in place.",
        input_name, output_name, work.input);
  }
  refuse("{} ({} bytes at {}) and {} ({} bytes at {}) overlap. Use separate arrays.", input_name,
         from.span_bytes(), work.input, output_name, to.span_bytes(), work.output);
}

// If memory runs out, the scratch that the attempt borrowed is released too, and the part is tried
// again: first whole, then in halves. A batch in place may be half done, so it is not.
void Plan::run_in_parts(Direction direction, const Work &work) const {
  constexpr int64_t most_staged_bytes = int64_t{1} << 30;
  const int64_t field_bytes = (work.input_distance * shape_.input(direction).element_bytes) +
                              (work.output_distance * shape_.output(direction).element_bytes);
  int64_t most = runtime().has_devices && work.count > 1
                     ? std::clamp<int64_t>(most_staged_bytes / field_bytes, 1, work.count)
                     : work.count;
  bool has_retried = false;
  for (int64_t first = 0; first < work.count;) {
    const Work part = shape_.part(direction, work, first, most);
    try {
      operation_->run(direction, part);
      first += part.count;
    } catch (const Error &error) {
      const bool is_hopeless = part.count == 1 ? has_retried : work.input == work.output;
      if (error.status() != FERRY_OUT_OF_MEMORY || is_hopeless) throw;
      pool::trim();
      if (std::exchange(has_retried, true)) most = part.count / 2;
    }
  }
}

void Plan::run(Direction direction, Work work, const ferry_stream *stream) {
  toolkit::check_batch(work.count);
  work.stream = stream_on(stream, device_, "the plan");
  const bool forward = direction == Direction::forward;
  const char *input_name = forward ? traits_.space_name : traits_.frequency_name;
  const char *output_name = forward ? traits_.frequency_name : traits_.space_name;
  const Layout from = shape_.input(direction).repeated(work.count, work.input_distance);
  const Layout to = shape_.output(direction).repeated(work.count, work.output_distance);
  const bool pageable_input = check_array(work.input, from, input_name, device_);
  const bool pageable_output = check_array(work.output, to, output_name, device_);
  check_overlap(work, from, to, input_name, output_name);
  if (to.is_empty()) return;
  work.input_distance = from.axes[Layout::batch].stride;
  work.output_distance = to.axes[Layout::batch].stride;

  const DeviceScope scope(device_);
  const bool synchronous = stream == nullptr || pageable_input || pageable_output;
  if (!synchronous) has_queued_work_ = true;
  if (operation_) {
    run_in_parts(direction, work);
  } else {
    to.for_each_run([&](size_t at, size_t bytes) {
      fill(static_cast<std::byte *>(work.output) + at, 0, bytes, work.stream);
    });
  }
  if (!synchronous) return;
  synchronize(work.stream);
  if (runtime().has_devices) pool::collect_finished();
}

}  // namespace ferry::core
