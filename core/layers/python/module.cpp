#include <unistd.h>

#include "calls.hpp"

namespace ferry::python {
namespace {

PyObject *exception_for(ferry_status status) {
  switch (status) {
    case FERRY_INVALID_ARGUMENT:
      return PyExc_ValueError;
    case FERRY_UNSUPPORTED:
      return PyExc_NotImplementedError;
    case FERRY_OUT_OF_MEMORY:
      return PyExc_MemoryError;
    default:
      return PyExc_RuntimeError;
  }
}

template <ferry_status (*Query)(const char **)>
const char *text_of() {
  const char *text = nullptr;
  without_gil([&] { return Query(&text); });
  return text;
}

}  // namespace

void check(ferry_status status) {
  if (status == FERRY_SUCCESS) return;
  // The format replaces bytes that are not UTF-8, which a path or a setting may hold.
  PyErr_Format(exception_for(status), "%s", ferry_last_error());
  throw nb::python_error();
}

// Before 3.14, Python unwinds a daemon thread that asks for the GIL during exit. Unwinding through
// nanobind would abort the process, so the thread waits here for the end, as it does from 3.14 on.
void take_back_gil(PyThreadState *state) {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    for (;;) pause();
  }
}

}  // namespace ferry::python

NB_MODULE(_core, module) {
  using namespace ferry::python;
  // A plan may outlive the module, and is then left to the system.
  nb::set_leak_warnings(false);
  module.def("version", ferry_version);
  module.def("backend", text_of<ferry_backend_name>);
  module.def("device_api", text_of<ferry_device_api>);
  bind_memory(module);
  bind_operands(module);
  bind_plans(module);
}
