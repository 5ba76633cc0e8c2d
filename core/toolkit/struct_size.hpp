// Reading and writing the public structs, which start with struct_size.
#pragma once

#include "toolkit/refusal.hpp"

namespace ferry::toolkit {

template <class T>
void check_struct_size(const T &value, const char *name) {
  if (value.struct_size == sizeof(T)) return;
  refuse("{}->struct_size is {}. Set it to the struct's sizeof, which is {} here.", name,
         value.struct_size, sizeof(T));
}

template <class T>
T read_descriptor(const T *desc, const char *name = "desc") {
  check_struct_size(require(desc, name), name);
  return *desc;
}

template <class T>
void write_output(T value, T *output, const char *name) {
  check_struct_size(require(output, name), name);
  value.struct_size = sizeof(T);
  *output = value;
}

}  // namespace ferry::toolkit
