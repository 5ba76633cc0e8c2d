// The arrays of a call, and their checks. Serial and distributed calls share them.
#pragma once

#include "ferry/memory.h"
#include "toolkit/layout.hpp"
#include "toolkit/short_list.hpp"

namespace ferry::toolkit {

// Where a pointer's memory lies.
struct Location {
  ferry_memtype type = FERRY_MEMORY_HOST;
  int32_t device = 0;  // for FERRY_MEMORY_DEVICE

  [[nodiscard]] bool is_pageable() const { return type == FERRY_MEMORY_HOST; }
  [[nodiscard]] bool host_reaches() const { return type != FERRY_MEMORY_DEVICE; }
  [[nodiscard]] bool device_reaches() const {
    return type == FERRY_MEMORY_DEVICE || type == FERRY_MEMORY_UNIFIED;
  }
};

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
  [[nodiscard]] int64_t fields() const { return layout.axes[Layout::batch].extent; }
  [[nodiscard]] bool is_read() const { return role != Role::written; }
  [[nodiscard]] bool is_written() const { return role != Role::read; }
  [[nodiscard]] bool is_output() const { return is_written() && !is_empty(); }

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

  // Null if the array is empty.
  [[nodiscard]] std::byte *field(int64_t index) const {
    return is_empty() ? nullptr : part(index, 1).data;
  }

  // Some fields of any array, shared or not, as one that is not.
  [[nodiscard]] Operand fields_of_set(int64_t first, int64_t count) const {
    Operand operand = *this;
    operand.is_shared = operand.is_set = false;
    return operand.part(first, count);
  }

  // One of the grids of a shared array, such as a spinor potential's.
  [[nodiscard]] Operand grid(int64_t index) const { return fields_of_set(index, 1); }

  const char *name = "";
  std::byte *data = nullptr;
  Layout layout{.type = {}, .axes = {{{0, 1}, {}, {}, {}}}};
  Role role = Role::read;
  bool is_shared = false;
  bool is_set = false;  // a shared one that holds any number of fields, as orbitals do
  Location location{};  // found once, when the call is checked
};

// The input and the output, then the arrays that an operator needs beside them.
using Operands = ShortList<Operand, 4>;

bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes);

// Refuses a number of fields that is negative or absurd.
void check_batch(int64_t count, const char *name = "count");

// Refuses an array that is null, misaligned or badly spaced, or that overlaps an output. With a
// count of 0 no array is needed, and all but a second output become empty. A null `in_place`
// forbids the output to be the input. Otherwise it says what that needs, for messages.
void check_operands(Operands &operands, int64_t count, const char *in_place);

}  // namespace ferry::toolkit
