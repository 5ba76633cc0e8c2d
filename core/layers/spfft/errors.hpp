// Throwing SpFFT's exceptions, with a message that names the value and the remedy.
#pragma once

#include <ferry/status.h>
#include <fmt/format.h>

#include <string>

#include "layers/spfft/types.hpp"

namespace ferry::spfft {

// Throws the exception class that SpFFT pairs with this code.
[[noreturn]] void throw_error(SpfftError code, const std::string &message);

template <class... Args>
[[noreturn]] void fail(SpfftError code, fmt::format_string<Args...> format, Args &&...args) {
  throw_error(code, fmt::format("ferry: {}", fmt::format(format, std::forward<Args>(args)...)));
}

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args &&...args) {
  fail(SPFFT_INVALID_PARAMETER_ERROR, format, std::forward<Args>(args)...);
}

template <class T>
T *require(T *pointer, const char *name) {
  if (pointer == nullptr) refuse("{} is null. Pass a valid pointer.", name);
  return pointer;
}

void require_at_least(int least, int value, const char *name);

// Throws ferry's last error if the call failed.
void check(ferry_status status, SpfftError out_of_memory = SPFFT_ALLOCATION_ERROR);

SpfftError code_of(const std::exception &error);

}  // namespace ferry::spfft
