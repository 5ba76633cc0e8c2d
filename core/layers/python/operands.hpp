// An array as a plan's calls take it.
#pragma once

#include "calls.hpp"

namespace ferry::python {

struct Operand {
  // The caller's array, and the one that ferry uses: the same, or a copy. This keeps both alive.
  nb::object given;
  nb::object array;
  // The lengths of the leading axes, and their product.
  nb::tuple batch;
  int64_t count = 1;
  // Elements from one field's start to the next.
  int64_t distance = 0;
  Address address = 0;
  Address end = 0;
};

inline void *pointer(const Operand *operand) {
  return operand == nullptr ? nullptr : pointer(operand->address);
}

}  // namespace ferry::python
