// ferry's own FFT kernel, compiled by hipcc.
#include <hip/hip_runtime.h>

#include "gpu/block_launch.hpp"
#include "gpu/own/kernel.hpp"

namespace ferry::gpu::vendor {

FERRY_KERNEL uint32_t hidden_zero() {
  uint32_t zero = 0;
  asm volatile("" : "+s"(zero));
  return zero;
}

// The first argument lies at the start of the segment.
template <class Kernel>
__global__ void __launch_bounds__(most_threads) run_blocks(Kernel) {
  const DeviceBlock block{static_cast<int32_t>(blockIdx.x)};
  run_block(*(const Kernel *)__builtin_amdgcn_kernarg_segment_ptr(), block);
}

template <class Kernel>
void launch_blocks(const Kernel &kernel, const Blocks &blocks, Stream stream) {
  start_blocks(run_blocks<Kernel>, kernel, blocks, stream);
}

template void launch_blocks(const own::Program<double> &, const Blocks &, Stream);
template void launch_blocks(const own::Program<float> &, const Blocks &, Stream);

}  // namespace ferry::gpu::vendor
