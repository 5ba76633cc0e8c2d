#include "vtable/invoke.hpp"

#include <array>
#include <cstdio>

namespace ferry::core {
namespace {

// A plain array has no destructor, so calls from a static destructor can still report.
thread_local std::array<char, 2048> backend_error;

}  // namespace

ferry_status note_backend_failure(ferry_status status, const char *message) noexcept {
  std::snprintf(backend_error.data(), backend_error.size(), "%s", message ? message : "");
  return status;
}

void throw_backend_failure(ferry_status status) {
  const std::string message = backend_error.data();
  backend_error[0] = '\0';
  if (message.empty()) fail(status, "the backend failed with status {} and gave no reason", status);
  throw Error(status, message);
}

}  // namespace ferry::core
