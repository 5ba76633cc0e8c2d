// One array of a call.
#pragma once

#include "memory/layout.hpp"
#include "memory/location.hpp"

namespace ferry::core {

enum class Role : uint8_t { read, written, updated };

// Where code runs, and so which memory it can use.
enum class Side : uint8_t { host, device };

// Scratch of the kind that code on `side` works in.
inline ferry_memtype memtype_for(Side side) {
  return side == Side::host ? FERRY_MEMORY_HOST : FERRY_MEMORY_DEVICE;
}

// As constructed it is empty, which stands for an optional array that was not given.
struct Operand {
  // The layout's last axis counts the call's fields.
  static Operand per_field(const char *name, const void *data, const Layout &layout, Role role) {
    return {name, static_cast<std::byte *>(const_cast<void *>(data)), layout, role, false};
  }

  // All of the array serves each field.
  static Operand shared(const char *name, const void *data, const Layout &layout, Role role) {
    Operand operand = per_field(name, data, layout, role);
    operand.is_shared = true;
    return operand;
  }

  [[nodiscard]] bool is_empty() const { return layout.is_empty(); }
  [[nodiscard]] bool is_read() const { return role != Role::written; }
  [[nodiscard]] bool is_written() const { return role != Role::read; }

  [[nodiscard]] bool is_reached_from(Side side) const {
    return is_empty() || (side == Side::host ? location.host_reaches() : location.device_reaches());
  }

  [[nodiscard]] Operand as(Role other) const {
    Operand operand = *this;
    operand.role = other;
    return operand;
  }

  // `count` fields, from `first` on.
  [[nodiscard]] Operand part(int64_t first, int64_t count) const {
    Operand operand = *this;
    if (is_shared || is_empty()) return operand;
    operand.data += first * layout.distance() * layout.type.bytes();
    operand.layout.axes[Layout::batch].extent = count;
    return operand;
  }

  const char *name = "";
  std::byte *data = nullptr;
  Layout layout = Layout::packed({}, 0);
  Role role = Role::read;
  bool is_shared = false;
  Location location{};  // found once, when the call is checked
};

}  // namespace ferry::core
