#include "toolkit/layout.hpp"

#include <algorithm>
#include <utility>

#include "toolkit/refusal.hpp"

namespace ferry::toolkit {
namespace {

std::array<Layout::Axis, 4> by_stride(std::array<Layout::Axis, 4> axes) {
  // A stride that is not positive goes last, where check() can say what it should be.
  std::ranges::sort(
      axes, {}, [](const Layout::Axis &axis) { return static_cast<uint64_t>(axis.stride) - 1; });
  return axes;
}

}  // namespace

Layout Layout::packed(ElementType type, int64_t elements) {
  Layout layout{.type = type, .axes = {}};
  layout.axes[0] = {.extent = elements, .stride = 1};
  return layout;
}

Layout Layout::grid(ElementType type, const std::array<int64_t, 3> &n,
                    const std::array<int64_t, 2> &allocated) {
  if (std::ranges::count(n, 0) != 0) return packed(type, 0);
  return {.type = type,
          .axes = {{{n[0], 1}, {n[1], allocated[0]}, {n[2], allocated[0] * allocated[1]}, {}}}};
}

Layout Layout::repeated(int64_t count, int64_t distance) const {
  Layout layout = *this;
  layout.axes[batch] = {.extent = count, .stride = count > 1 ? distance : 0};
  return layout;
}

void Layout::check(const char *name) const {
  if (is_empty()) return;
  const int64_t longest = static_cast<int64_t>(largest_array) / type.bytes();
  int64_t span = 1;
  for (const Axis &axis : by_stride(axes)) {
    if (axis.extent == 1) continue;
    if (axis.stride < span) {
      refuse(
          "{}: a stride or distance of {} makes elements overlap. It must be at least {}, to clear "
          "the shorter steps.",
          name, axis.stride, span);
    }
    if (axis.stride > (longest - span) / (axis.extent - 1)) {
      refuse("{}: {} steps of {} elements are past the limit of 2^48 bytes. Check both numbers.",
             name, axis.extent, axis.stride);
    }
    span += (axis.extent - 1) * axis.stride;
  }
}

bool Layout::is_empty() const {
  return std::ranges::any_of(axes, [](const Axis &axis) { return axis.extent == 0; });
}

int64_t Layout::elements() const {
  if (is_empty()) return 0;
  int64_t elements = 1;
  for (const Axis &axis : axes) elements *= axis.extent;
  return elements;
}

Layout Layout::without_gaps() const {
  Layout layout = *this;
  int64_t stride = 1;
  for (Axis &axis : layout.axes) axis.stride = std::exchange(stride, stride * axis.extent);
  return layout;
}

int64_t Layout::span() const {
  if (is_empty()) return 0;
  int64_t span = 1;
  for (const Axis &axis : axes) span += (axis.extent - 1) * axis.stride;
  return span;
}

bool Layout::has_fields_apart() const {
  return axes[batch].extent == 1 || distance() >= one_field().span();
}

Runs::Runs(const Layout &a, const Layout &b) : bytes_(a.type.bytes()) {
  for (size_t i = 0; i < repeats_.size(); ++i) {
    const int64_t step = a.axes[i].extent > 1 ? bytes_ : 0;
    repeats_[i] = {a.axes[i].extent, a.axes[i].stride * step, b.axes[i].stride * step};
  }
  std::ranges::sort(repeats_, {}, &Repeat::a_bytes);
  for (Repeat &repeat : repeats_) {
    if (repeat.a_bytes == bytes_ && repeat.b_bytes == bytes_) {
      bytes_ *= std::exchange(repeat.extent, 1);
    }
    count_ *= repeat.extent;
  }
}

void Runs::for_each(const std::function<void(size_t, size_t)> &visit) const {
  std::array<int64_t, 4> position{};
  int64_t in_a = 0;
  int64_t in_b = 0;
  for (int64_t run = 0; run < count_; ++run) {
    visit(in_a, in_b);
    for (size_t i = 0; i < repeats_.size(); ++i) {
      const bool wraps = ++position[i] == repeats_[i].extent;
      const int64_t steps = wraps ? 1 - std::exchange(position[i], 0) : 1;
      in_a += steps * repeats_[i].a_bytes;
      in_b += steps * repeats_[i].b_bytes;
      if (!wraps) break;
    }
  }
}

}  // namespace ferry::toolkit
