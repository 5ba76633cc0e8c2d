// Array arguments, and the checks of their type and length. Include ferry/ferry.hpp.
#ifndef FERRY_CPP_ARRAYS_HPP
#define FERRY_CPP_ARRAYS_HPP

#include <complex>
#include <concepts>
#include <iterator>

#include "resources.hpp"

namespace ferry {

// The complex value of a plan in double precision.
using Complex = std::complex<double>;

// An array argument. It takes any contiguous range of double, float or std::complex of either, such
// as a span, a vector or a Buffer. It points into the range, and does not own it.
template <class Void>
struct ArrayRef {
  // Refers to the range's elements.
  template <std::ranges::contiguous_range R, class T = std::ranges::range_value_t<R>>
    requires(std::same_as<T, double> || std::same_as<T, Complex> || std::same_as<T, float> ||
             std::same_as<T, std::complex<float>>)
  ArrayRef(R &&range)
      : data(std::ranges::data(range)),
        size(std::ranges::ssize(range)),
        is_complex(!std::floating_point<T>),
        is_single(std::same_as<T, float> || std::same_as<T, std::complex<float>>) {}

  Void *data;       // the first element
  int64_t size;     // the number of elements
  bool is_complex;  // whether they are complex
  bool is_single;   // whether they are made of floats
};

// An array that a call reads.
using Input = ArrayRef<const void>;
// An array that a call writes.
using Output = ArrayRef<void>;

namespace detail {

// The type of an array's elements.
struct Element {
  bool is_complex = false;
  bool is_single = false;

  [[nodiscard]] std::string name() const {
    const std::string real = is_single ? "float" : "double";
    return is_complex ? "std::complex<" + real + ">" : real;
  }
  bool operator==(const Element &) const = default;
};

// What one field of an argument must be.
struct Field {
  const char *name;
  int64_t size;
  Element element;

  [[nodiscard]] Field named(const char *argument) const { return {argument, size, element}; }

  // A factor for each of this field's elements, in its precision.
  [[nodiscard]] Field factor(const char *argument, bool is_complex) const {
    return {argument, size, {is_complex, element.is_single}};
  }

  [[nodiscard]] int64_t or_packed(int64_t distance) const {
    return distance != 0 ? distance : size;
  }

  template <class Void>
  [[nodiscard]] Void *in(const ArrayRef<Void> &array, int64_t count = 1,
                         int64_t distance = 0) const {
    if (const Element given{array.is_complex, array.is_single}; given != element) {
      throw Error(FERRY_INVALID_ARGUMENT, std::string(name) + " has the wrong type, " +
                                              given.name() + ". This plan takes " + element.name() +
                                              ".");
    }
    const bool is_used = size > 0 && count > 0;
    if (is_used &&
        (array.size < size || (count > 1 && distance > (array.size - size) / (count - 1)))) {
      throw Error(FERRY_INVALID_ARGUMENT,
                  std::string(name) + " has " + std::to_string(array.size) +
                      " elements. Pass room for " + std::to_string(count) + " x " +
                      std::to_string(size) +
                      (count > 1 ? ", at a distance of " + std::to_string(distance) : "") + ".");
    }
    return array.data;
  }
};

}  // namespace detail
}  // namespace ferry

#endif
