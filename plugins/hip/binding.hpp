// What the plugin assumes of hipFFT and rocTX, which it binds at run time because distributions
// often lack them. header_check.cpp compares this with the real headers where they exist.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <initializer_list>

namespace ferry::gpu::hip {

inline constexpr int fft_success = 0;
inline constexpr int fft_allocation_failed = 2;
inline constexpr int fft_exec_failed = 6;
inline constexpr int fft_parse_error = 12;
inline constexpr int fft_c2c = 0x29;
inline constexpr int fft_r2c = 0x2a;
inline constexpr int fft_c2r = 0x2c;
inline constexpr int fft_z2z = 0x69;
inline constexpr int fft_d2z = 0x6a;
inline constexpr int fft_z2d = 0x6c;
inline constexpr int fft_forward = -1;
inline constexpr int fft_backward = 1;

// Enumerations are ints, and handles and arrays are pointers.
using FftCreate = int(void **plan);
using FftSetAutoAllocation = int(void *plan, int allocate);
using FftMakePlanMany64 = int(void *plan, int rank, long long *n, long long *input_extents,
                              long long input_stride, long long input_distance,
                              long long *output_extents, long long output_stride,
                              long long output_distance, int type, long long batch,
                              size_t *work_bytes);
using FftSetPointer = int(void *plan, void *stream_or_work_area);
using FftExecComplex = int(void *plan, void *input, void *output, int direction);
using FftExecReal = int(void *plan, void *input, void *output);
using FftDestroy = int(void *plan);

using RangePush = int(const char *name);
using RangePop = int();

// The first that loads, or null. The plugin's RUNPATH leads to its own ROCm.
inline void *open_library(std::initializer_list<const char *> names) {
  for (const char *name : names) {
    if (void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL)) return library;
  }
  return nullptr;
}

template <class Function>
bool bind(void *library, const char *name, Function *&function) {
  if (library != nullptr) function = reinterpret_cast<Function *>(dlsym(library, name));
  return function != nullptr;
}

}  // namespace ferry::gpu::hip
