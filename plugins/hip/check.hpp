// Calling the HIP runtime, with its errors turned into exceptions.
#pragma once

#include <fmt/format.h>
#include <hip/hip_runtime_api.h>

#include <tuple>

#include "gpu/capture.hpp"

namespace ferry::gpu::vendor {

// The runtime is shared with the caller, whose own hipGetLastError must not see ferry's failures.
inline void forget_error() {
  std::ignore = hipGetLastError();
}

inline void check(hipError_t error, const char *call) {
  if (error == hipSuccess) return;
  forget_error();
  throw Failure(
      error == hipErrorOutOfMemory ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE,
      fmt::format("{} failed: {} ({})", call, hipGetErrorString(error), hipGetErrorName(error)));
}

#define FERRY_HIP(call, ...) check(call(__VA_ARGS__), #call)

// Every use of a stream comes through here.
inline hipStream_t native(Stream stream) {
  check_not_capturing(stream);
  return static_cast<hipStream_t>(stream);
}

}  // namespace ferry::gpu::vendor
