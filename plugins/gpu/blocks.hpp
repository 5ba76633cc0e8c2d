// The part of the vendor layer for kernels whose threads work together, through shared memory.
#pragma once

#include "gpu/vendor.hpp"

namespace ferry::gpu::vendor {

// The kernels are compiled for blocks of up to this many threads.
inline constexpr int32_t most_threads = 256;

// These two describe the current device. A wave is the threads that run in step.
int32_t threads_in_wave();
size_t most_shared_bytes();

struct Blocks {
  int32_t count;
  int32_t threads;
  size_t shared_bytes;
};

// Calls run_block(kernel, block) for each block. The vendor's `block` has these members:
//
//   index                        its number
//   phase(count, body)           runs body(i) for each i < count, in no order, and then a barrier
//   afresh(argument)             that part of the kernel, to be read again at each use, so that
//                                a compiler does not keep it in registers across a loop
//   get<T>(i), set(i, value)     element i of its shared memory, seen as an array of T
//   load(from), store(to, value) a value in device memory
//
// Within a phase, no item may touch memory that another item writes. Within a launch, no block may
// touch device memory that another block writes.
template <class Kernel>
void launch_blocks(const Kernel &kernel, const Blocks &blocks, Stream stream);

// What the compilers of real devices need, to launch either kind of kernel.
void start_kernel(const void *function, const Blocks &blocks, void **arguments, Stream stream);

}  // namespace ferry::gpu::vendor
