// CUDA's names for what gpu/runtime.hpp writes once for both vendors.
#pragma once

#include <cuda_runtime_api.h>

#define FERRY_NATIVE(name) cuda##name
#define FERRY_NATIVE_PREFIX "cuda"

namespace ferry::gpu::vendor {

inline constexpr cudaError_t out_of_memory = cudaErrorMemoryAllocation;

// The runtime is linked statically, so the caller never sees its last error.
inline void forget_error() {}

}  // namespace ferry::gpu::vendor
