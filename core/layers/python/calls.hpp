// What the parts of the extension share. The extension is private to the package: it takes bare
// addresses, and trusts the Python code to have checked them and to keep their arrays alive.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>

#include "ferry/ferry.h"

namespace ferry::python {

namespace nb = nanobind;

using Address = uintptr_t;

inline void *pointer(Address address) {
  return reinterpret_cast<void *>(address);  // NOLINT(*-int-to-ptr)
}

// Raises the Python exception that suits a failure, with ferry's text.
void check(ferry_status status);

void take_back_gil(PyThreadState *state);

// Runs `call`, which returns a status and must not throw, while other Python threads go on.
template <class Call>
void without_gil(const Call &call) {
  PyThreadState *const state = PyEval_SaveThread();
  const ferry_status status = call();
  take_back_gil(state);
  check(status);
}

// A deleter that may wait for a device, whose queue may hold a callback that needs the GIL.
template <auto destroy>
struct WithoutGil {
  template <class T>
  void operator()(T *object) const {
    PyThreadState *const state = PyEval_SaveThread();
    destroy(object);
    take_back_gil(state);
  }
};

void bind_memory(nb::module_ &module);
void bind_operands(nb::module_ &module);
void bind_plans(nb::module_ &module);

}  // namespace ferry::python
