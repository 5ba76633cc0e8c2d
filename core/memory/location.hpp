// Where a pointer's memory lies, and copies between any two places.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "runtime/stream.hpp"
#include "toolkit/operand.hpp"

namespace ferry::core {

using toolkit::ElementType;
using toolkit::Layout;
using toolkit::Location;
using toolkit::Operand;
using toolkit::Role;
using toolkit::Runs;
using toolkit::Side;

// Indexed by ferry_memtype.
inline constexpr std::array<std::string_view, 4> memtype_names{"host", "pinned", "device",
                                                               "unified"};

void check_memtype(ferry_memtype type);

Location locate(const void *pointer);

// Refuses device memory that is not on the device of `owner`, such as "the plan".
void check_device(const Location &location, const char *name, int32_t device, const char *owner);

// These queue work. The stream's device must be current.
void copy(void *to, const void *from, size_t bytes, const ferry_stream &stream);
void fill(void *to, int32_t value, size_t bytes, const ferry_stream &stream);

}  // namespace ferry::core
