// ferry's own FFT kernel, compiled by hipcc once for each FERRY_REAL.
#include <hip/hip_runtime.h>

#include "gpu/block_launch.hpp"
#include "gpu/own/kernel.hpp"

namespace ferry::gpu::vendor {

FERRY_KERNEL uint32_t hidden_zero() {
  uint32_t zero = 0;
  asm volatile("" : "+s"(zero));
  return zero;
}

template <class Real>
FERRY_KERNEL void store_vector(Real *to, Real first, Real second) {
  using Pair = Real __attribute__((ext_vector_type(2)));
  *reinterpret_cast<Pair *>(to) = Pair{first, second};
}

FERRY_KERNEL void store_pair(double *to, double first, double second) {
  store_vector(to, first, second);
}

FERRY_KERNEL void store_pair(float *to, float first, float second) {
  store_vector(to, first, second);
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

template void launch_blocks(const own::ProgramFor<FERRY_REAL, own::largest_lean_radix> &,
                            const Blocks &, Stream);
template void launch_blocks(const own::ProgramFor<FERRY_REAL, own::largest_radix> &, const Blocks &,
                            Stream);

}  // namespace ferry::gpu::vendor
