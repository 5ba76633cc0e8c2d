#include "runtime/error.hpp"

#include <array>
#include <cstdio>
#include <cstring>
#include <new>

namespace ferry::core {
namespace {

// A plain array has no destructor, so calls from a static destructor can still report.
thread_local std::array<char, 4096> last_error;

ferry_status record(ferry_status status, const char *call, const char *message) {
  std::snprintf(last_error.data(), last_error.size(), "%s: %s", call, message);
  return status;
}

}  // namespace

ferry_status record_exception(const char *call) noexcept {
  try {
    throw;
  } catch (const StartupError &error) {
    std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
    return error.status();
  } catch (const Error &error) {
    return record(error.status(), call, error.what());
  } catch (const std::bad_alloc &) {
    return record(FERRY_OUT_OF_MEMORY, call, "out of host memory. Free some, or use less.");
  } catch (const std::exception &error) {
    return record(FERRY_FAILURE, call, error.what());
  } catch (...) {
    return record(FERRY_FAILURE, call, "an unknown exception was thrown");
  }
}

}  // namespace ferry::core

const char *ferry_last_error() {
  return ferry::core::last_error.data();
}

// The message may be the present text, or a part of it.
ferry_status ferry_set_last_error(ferry_status status, const char *message) {
  auto &text = ferry::core::last_error;
  const size_t length = message != nullptr ? strnlen(message, text.size() - 1) : 0;
  if (length > 0) std::memmove(text.data(), message, length);
  text[length] = '\0';
  return status;
}
