// ferry's own FFT kernel, compiled as plain loops.
#include "gpu/own/kernel.hpp"
#include "sim/block.hpp"

namespace ferry::gpu::vendor {
template void launch_blocks(const own::Program<double> &, const Blocks &, Stream);
template void launch_blocks(const own::Program<float> &, const Blocks &, Stream);
}  // namespace ferry::gpu::vendor
