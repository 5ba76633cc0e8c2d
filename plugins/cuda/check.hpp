// Calling the CUDA runtime, with its errors turned into exceptions.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "gpu/capture.hpp"

namespace ferry::gpu::vendor {

inline void check(cudaError_t error, const char *call) {
  if (error == cudaSuccess) return;
  throw Failure(
      error == cudaErrorMemoryAllocation ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE,
      fmt::format("{} failed: {} ({})", call, cudaGetErrorString(error), cudaGetErrorName(error)));
}

#define FERRY_CUDA(call, ...) check(call(__VA_ARGS__), #call)

// Every use of a stream comes through here.
inline cudaStream_t native(Stream stream) {
  check_not_capturing(stream);
  return static_cast<cudaStream_t>(stream);
}

}  // namespace ferry::gpu::vendor
