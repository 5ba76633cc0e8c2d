// Starting kernels through the HIP runtime, and the limits on them.
#include "gpu/blocks.hpp"
#include "hip/check.hpp"

namespace ferry::gpu::vendor {

// The runtime's name goes on with features, as in gfx90a:xnack-.
std::string architecture() {
  hipDeviceProp_t properties{};
  FERRY_HIP(hipGetDeviceProperties, &properties, current_device());
  const std::string name = properties.gcnArchName;
  return name.substr(0, name.find(':'));
}

size_t most_shared_bytes() {
  int bytes = 0;
  FERRY_HIP(hipDeviceGetAttribute, &bytes, hipDeviceAttributeMaxSharedMemoryPerBlock,
            current_device());
  return bytes;
}

void start_kernel(const void *function, const Blocks &blocks, void **arguments, Stream stream) {
  FERRY_HIP(hipLaunchKernel, function, dim3(blocks.count), dim3(blocks.threads), arguments,
            blocks.shared_bytes, native(stream));
}

}  // namespace ferry::gpu::vendor
