// CUDA's names for what gpu/runtime.hpp writes once for both vendors.
#pragma once

#include <cuda_runtime_api.h>

#define FERRY_NATIVE(name) cuda##name
#define FERRY_NATIVE_PREFIX "cuda"

namespace ferry::gpu::vendor {

inline constexpr cudaError_t out_of_memory = cudaErrorMemoryAllocation;
inline constexpr auto wave_attribute = cudaDevAttrWarpSize;
inline constexpr auto shared_bytes_attribute = cudaDevAttrMaxSharedMemoryPerBlockOptin;
inline constexpr auto free_pinned = cudaFreeHost;

inline cudaError_t allocate_pinned(void **block, size_t bytes) {
  return cudaHostAlloc(block, bytes, cudaHostAllocPortable);
}

// The runtime is linked statically, so the caller never sees its last error.
inline void forget_error() {}

}  // namespace ferry::gpu::vendor
