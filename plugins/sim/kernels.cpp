// The kernels, compiled as plain loops.
#include "gpu/kernels.hpp"

#include "sim/launch.hpp"

namespace ferry::gpu::vendor {
FERRY_EACH_KERNEL(FERRY_INSTANTIATE)
}
