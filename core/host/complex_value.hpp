// One interleaved complex value in one register, on every target.
#pragma once

#include <cstring>
#include <type_traits>

namespace ferry::host {

using ComplexFloat = float __attribute__((vector_size(8)));
using ComplexDouble = double __attribute__((vector_size(16)));

template <class Real>
using ComplexValue = std::conditional_t<std::is_same_v<Real, float>, ComplexFloat, ComplexDouble>;

template <class Real>
ComplexValue<Real> load_value(const Real *array, size_t index) {
  ComplexValue<Real> value;
  std::memcpy(&value, array + (2 * index), sizeof value);
  return value;
}

template <class Real>
void store_value(ComplexValue<Real> value, Real *array, size_t index) {
  std::memcpy(array + (2 * index), &value, sizeof value);
}

template <class Value>
Value conjugate(Value a) {
  return a * Value{1, -1};
}

template <class Value>
Value times_i(Value a) {
  return Value{a[1], a[0]} * Value{-1, 1};
}

template <class Value>
Value times(Value a, Value b) {
  return (a * b[0]) + (times_i(a) * b[1]);
}

}  // namespace ferry::host
