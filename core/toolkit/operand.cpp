#include "toolkit/operand.hpp"

#include "toolkit/refusal.hpp"

namespace ferry::toolkit {
namespace {

void check_array(const Operand &operand) {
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

bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
  const auto first = reinterpret_cast<uintptr_t>(a);
  const auto second = reinterpret_cast<uintptr_t>(b);
  if (a_bytes == 0 || b_bytes == 0) return false;
  return first <= second ? second - first < a_bytes : first - second < b_bytes;
}

void check_batch(int64_t count, const char *name) {
  if (count < 0 || count > int64_t{1} << 40) {
    refuse("{} is {}. Give a number from 0 to 2^40.", name, count);
  }
}

void check_operands(Operands &operands, int64_t count, const char *in_place) {
  check_batch(count);
  for (Operand &operand : operands) {
    if (count == 0 && !(operand.is_set && operand.is_written())) operand = {.name = operand.name};
    check_array(operand);
  }
  for (size_t i = 0; i < operands.size(); ++i) {
    for (size_t j = 0; operands[i].is_written() && j < operands.size(); ++j) {
      if (j != i) check_overlap(operands[j], operands[i], i + j == 1 ? in_place : nullptr);
    }
  }
}

}  // namespace ferry::toolkit
