// A block, for the compilers of real devices. The vendor's file defines the kernel's entry,
// because each has its own way to read a large argument where it lies, without a copy for each
// thread.
#pragma once

#include <type_traits>

#include "gpu/grid_launch.hpp"

namespace ferry::gpu::vendor {

extern __shared__ double2 shared_memory[];

// Zero, in a form that the optimiser cannot see through where that matters. The vendor's file
// defines this and the next two.
FERRY_KERNEL uint32_t hidden_zero();

// Each stores two aligned reals in one instruction, which a compiler may not do for a struct.
FERRY_KERNEL void store_pair(double *to, double first, double second);
FERRY_KERNEL void store_pair(float *to, float first, float second);

struct DeviceBlock {
  int32_t index;

  template <class Body>
  FERRY_KERNEL void phase(int32_t count, const Body &body) const {
#pragma unroll 1
    for (int32_t i = threadIdx.x; i < count; i += blockDim.x) body(i);
    __syncthreads();
  }

  template <class T>
  FERRY_KERNEL const T &afresh(const T &argument) const {
    return *reinterpret_cast<const T *>(reinterpret_cast<const char *>(&argument) + hidden_zero());
  }

  template <class T>
  FERRY_KERNEL T get(int32_t i) const {
    return reinterpret_cast<const T *>(shared_memory)[i];
  }

  template <class T>
  FERRY_KERNEL void set(int32_t i, T value) const {
    reinterpret_cast<T *>(shared_memory)[i] = value;
  }

  template <class T>
  FERRY_KERNEL T load(const T *from) const {
    return *from;
  }

  template <class T>
  FERRY_KERNEL void store(T *to, T value) const {
    if constexpr (std::is_class_v<T>) {
      store_pair(&to->re, value.re, value.im);
    } else {
      *to = value;
    }
  }
};

template <class Kernel>
void start_blocks(void (*function)(Kernel), const Kernel &kernel, const Blocks &blocks,
                  Stream stream) {
  void *arguments[] = {const_cast<Kernel *>(&kernel)};
  start_kernel(reinterpret_cast<const void *>(function), blocks, arguments, stream);
}

}  // namespace ferry::gpu::vendor
