// Compiled transforms, shared by all of ferry's plans through a bounded least-recently-used cache.
#pragma once

#include "opencl/vkfft.hpp"

namespace ferry::opencl {

// As VkFft::run, on the current device.
void run_cached_fft(const FftShape &shape, const void *input, void *output, cl_command_queue queue);

void drop_cached_ffts();

}  // namespace ferry::opencl
