// HIP's names for what gpu/runtime.hpp writes once for both vendors.
#pragma once

#include <hip/hip_runtime_api.h>

#include <tuple>

#define FERRY_NATIVE(name) hip##name
#define FERRY_NATIVE_PREFIX "hip"

namespace ferry::gpu::vendor {

inline constexpr hipError_t out_of_memory = hipErrorOutOfMemory;
inline constexpr auto wave_attribute = hipDeviceAttributeWarpSize;
inline constexpr auto shared_bytes_attribute = hipDeviceAttributeMaxSharedMemoryPerBlock;
inline constexpr auto free_pinned = hipHostFree;

inline hipError_t allocate_pinned(void **block, size_t bytes) {
  return hipHostMalloc(block, bytes, hipHostMallocPortable);
}

// The runtime is shared with the caller, whose own hipGetLastError must not see ferry's failures.
inline void forget_error() {
  std::ignore = hipGetLastError();
}

}  // namespace ferry::gpu::vendor
