// vendor::launch for the compilers of real devices, which share this syntax. Their runtime
// layers define start_kernel. Include it before the kernels.
#pragma once

#include <algorithm>

#define FERRY_KERNEL __device__ __forceinline__
#define FERRY_UNROLL _Pragma("unroll")
#include "gpu/blocks.hpp"

namespace ferry::gpu::vendor {

template <class Kernel>
__global__ void run_kernel(Kernel kernel, int64_t count) {
  const int64_t step = int64_t{gridDim.x} * blockDim.x;
  for (int64_t i = (int64_t{blockIdx.x} * blockDim.x) + threadIdx.x; i < count; i += step)
    kernel(i);
}

template <class Kernel>
void launch(const Kernel &kernel, int64_t count, Stream stream) {
  constexpr int64_t threads = 256;
  constexpr int64_t most_blocks = 1 << 20;
  Kernel argument = kernel;
  void *arguments[] = {&argument, &count};
  const auto blocks = static_cast<int32_t>(std::min((count + threads - 1) / threads, most_blocks));
  start_kernel(reinterpret_cast<const void *>(&run_kernel<Kernel>), {blocks, threads, 0}, arguments,
               stream);
}

}  // namespace ferry::gpu::vendor
