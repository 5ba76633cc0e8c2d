// ferry's own FFT kernel, compiled by nvcc once for each FERRY_REAL.
#include "gpu/block_launch.hpp"
#include "gpu/own/kernel.hpp"

namespace ferry::gpu::vendor {

// nvcc reads arguments from constant memory as it needs them, so there is nothing to hide.
FERRY_KERNEL uint32_t hidden_zero() {
  return 0;
}

FERRY_KERNEL void store_pair(double *to, double first, double second) {
  __stwb(reinterpret_cast<double2 *>(to), double2{first, second});
}

FERRY_KERNEL void store_pair(float *to, float first, float second) {
  __stwb(reinterpret_cast<float2 *>(to), float2{first, second});
}

// The lean kernel leaves room for 640 threads on a multiprocessor, which is 96 registers for each.
template <class Kernel>
__global__ void __launch_bounds__(Kernel::is_lean ? 320 : most_threads, Kernel::is_lean ? 2 : 1)
    run_blocks(const __grid_constant__ Kernel kernel) {
  const DeviceBlock block{static_cast<int32_t>(blockIdx.x)};
  run_block(kernel, block);
}

template <class Kernel>
void launch_blocks(const Kernel &kernel, const Blocks &blocks, Stream stream) {
  start_blocks(run_blocks<Kernel>, kernel, blocks, stream);
}

template void launch_blocks(const own::ProgramFor<FERRY_REAL, own::largest_lean_radix> &,
                            const Blocks &, Stream);
template void launch_blocks(const own::ProgramFor<FERRY_REAL, own::largest_radix> &, const Blocks &,
                            Stream);

}  // namespace ferry::gpu::vendor
