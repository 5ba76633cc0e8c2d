// Starting kernels through the CUDA runtime, and the limits on them.
#include "cuda/check.hpp"
#include "gpu/blocks.hpp"

namespace ferry::gpu::vendor {
namespace {

// A kernel must be allowed more than this before it asks.
constexpr size_t usual_shared_bytes = size_t{48} << 10;

int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  FERRY_CUDA(cudaGetDevice, &device);
  FERRY_CUDA(cudaDeviceGetAttribute, &value, which, device);
  return value;
}

}  // namespace

std::string architecture() {
  return fmt::format("sm_{}{}", attribute(cudaDevAttrComputeCapabilityMajor),
                     attribute(cudaDevAttrComputeCapabilityMinor));
}

size_t most_shared_bytes() {
  return attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

// Every thread allows the same amount, so none can lower what another is about to use.
void start_kernel(const void *function, const Blocks &blocks, void **arguments, Stream stream) {
  if (blocks.shared_bytes > usual_shared_bytes) {
    FERRY_CUDA(cudaFuncSetAttribute, function, cudaFuncAttributeMaxDynamicSharedMemorySize,
               static_cast<int>(most_shared_bytes()));
  }
  FERRY_CUDA(cudaLaunchKernel, function, dim3(blocks.count), dim3(blocks.threads), arguments,
             blocks.shared_bytes, native(stream));
}

}  // namespace ferry::gpu::vendor
