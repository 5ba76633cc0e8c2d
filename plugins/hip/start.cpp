// Starting kernels through the HIP runtime.
#include "hip/check.hpp"

namespace ferry::gpu::vendor {

void start_kernel(const void *function, unsigned blocks, unsigned threads, void **arguments,
                  Stream stream) {
  FERRY_HIP(hipLaunchKernel, function, dim3(blocks), dim3(threads), arguments, 0, native(stream));
}

}  // namespace ferry::gpu::vendor
