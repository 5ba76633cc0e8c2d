// Throwing a failure whose text names the value and the remedy.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "toolkit/entry.hpp"

namespace ferry::toolkit {

[[noreturn, gnu::noinline]] inline void throw_failure(ferry_status status, fmt::string_view format,
                                                      fmt::format_args args) {
  throw Failure(status, fmt::vformat(format, args));
}

template <class... Args>
[[noreturn]] void fail(ferry_status status, fmt::format_string<Args...> format, Args &&...args) {
  throw_failure(status, format, fmt::make_format_args(args...));
}

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args &&...args) {
  fail(FERRY_INVALID_ARGUMENT, format, std::forward<Args>(args)...);
}

template <class T>
T &require(T *pointer, const char *name) {
  if (pointer == nullptr) refuse("{} is null. Pass a valid pointer.", name);
  return *pointer;
}

}  // namespace ferry::toolkit
