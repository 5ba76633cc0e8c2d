// ferry's own FFT kernel, compiled by nvcc.
#include "gpu/block_launch.hpp"
#include "gpu/own/kernel.hpp"

namespace ferry::gpu::vendor {

// nvcc reads arguments from constant memory as it needs them, so there is nothing to hide.
FERRY_KERNEL uint32_t hidden_zero() {
  return 0;
}

template <class Kernel>
__global__ void __launch_bounds__(most_threads) run_blocks(const __grid_constant__ Kernel kernel) {
  const DeviceBlock block{static_cast<int32_t>(blockIdx.x)};
  run_block(kernel, block);
}

template <class Kernel>
void launch_blocks(const Kernel &kernel, const Blocks &blocks, Stream stream) {
  start_blocks(run_blocks<Kernel>, kernel, blocks, stream);
}

template void launch_blocks(const own::Program<double> &, const Blocks &, Stream);
template void launch_blocks(const own::Program<float> &, const Blocks &, Stream);

}  // namespace ferry::gpu::vendor
