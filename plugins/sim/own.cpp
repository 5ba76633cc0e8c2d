// ferry's own FFT kernel, compiled as plain loops.
#include "gpu/own/kernel.hpp"
#include "sim/block.hpp"

namespace ferry::gpu::vendor {
template void launch_blocks(const own::ProgramFor<double, own::largest_lean_radix> &,
                            const Blocks &, Stream);
template void launch_blocks(const own::ProgramFor<double, own::largest_radix> &, const Blocks &,
                            Stream);
template void launch_blocks(const own::ProgramFor<float, own::largest_lean_radix> &, const Blocks &,
                            Stream);
template void launch_blocks(const own::ProgramFor<float, own::largest_radix> &, const Blocks &,
                            Stream);
}  // namespace ferry::gpu::vendor
