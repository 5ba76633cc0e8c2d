// The vendor layer over the CUDA runtime, which is linked statically.
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <cstdio>
#include <tuple>

#include "cuda/check.hpp"

namespace ferry::gpu::vendor {
namespace {

cudaEvent_t native_event(Event event) {
  return static_cast<cudaEvent_t>(event);
}

// The oldest target also has PTX, so every later card has code.
void check_has_code(int32_t device) {
  int major = 0;
  int minor = 0;
  FERRY_CUDA(cudaDeviceGetAttribute, &major, cudaDevAttrComputeCapabilityMajor, device);
  FERRY_CUDA(cudaDeviceGetAttribute, &minor, cudaDevAttrComputeCapabilityMinor, device);
  if ((10 * major) + minor >= FERRY_OLDEST_SM) return;
  throw Failure(FERRY_UNSUPPORTED,
                fmt::format("device {} on {} is sm_{}{}, and the plugin has code from sm_{} on "
                            "(hide it with CUDA_VISIBLE_DEVICES)",
                            device, node_name(), major, minor, FERRY_OLDEST_SM));
}

}  // namespace

const char *const api = "cuda";
const char *const runtime_library = "libcufft.so." FERRY_CUFFT_MAJOR;

int32_t probe() {
  int driver = 0;
  FERRY_CUDA(cudaDriverGetVersion, &driver);
  if (driver == 0) {
    throw Failure(FERRY_UNAVAILABLE,
                  fmt::format("no NVIDIA driver on {} (libcuda.so.1 not found)", node_name()));
  }
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorNoDevice || error == cudaErrorStubLibrary ||
      (error == cudaSuccess && count == 0)) {
    throw Failure(FERRY_UNAVAILABLE, fmt::format("no NVIDIA device is visible on {}", node_name()));
  }
  if (error == cudaErrorInsufficientDriver) {
    throw Failure(
        FERRY_FAILURE,
        fmt::format("the NVIDIA driver on {} is for CUDA {}.{}, and the plugin needs {} (update "
                    "it, or build an older variant)",
                    node_name(), driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000));
  }
  check(error, "cudaGetDeviceCount");
  for (int32_t device = 0; device < count; ++device) check_has_code(device);
  return 100;
}

int32_t device_count() {
  int count = 0;
  FERRY_CUDA(cudaGetDeviceCount, &count);
  return count;
}

void select_device(int32_t device) {
  FERRY_CUDA(cudaSetDevice, device);
}

void describe_device(ferry_device_info &info) {
  cudaDeviceProp properties{};
  size_t free = 0;
  size_t total = 0;
  FERRY_CUDA(cudaGetDeviceProperties, &properties, current_device());
  FERRY_CUDA(cudaMemGetInfo, &free, &total);
  std::snprintf(info.name, sizeof info.name, "%s", properties.name);
  info.free_bytes = free;
  info.total_bytes = total;
}

void synchronize_device() {
  check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

void *allocate(size_t bytes, ferry_memtype type) {
  void *block = nullptr;
  if (type == FERRY_MEMORY_PINNED) {
    FERRY_CUDA(cudaHostAlloc, &block, bytes, cudaHostAllocPortable);
  } else if (type == FERRY_MEMORY_UNIFIED) {
    FERRY_CUDA(cudaMallocManaged, &block, bytes, cudaMemAttachGlobal);
  } else {
    FERRY_CUDA(cudaMalloc, &block, bytes);
  }
  return block;
}

void release(void *block, ferry_memtype type) {
  type == FERRY_MEMORY_PINNED ? FERRY_CUDA(cudaFreeHost, block) : FERRY_CUDA(cudaFree, block);
}

void copy(void *to, const void *from, size_t bytes, Stream stream) {
  FERRY_CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, native(stream));
}

void fill(void *to, int32_t value, size_t bytes, Stream stream) {
  FERRY_CUDA(cudaMemsetAsync, to, value, bytes, native(stream));
}

Stream create_stream() {
  cudaStream_t stream = nullptr;
  FERRY_CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  return stream;
}

void destroy_stream(Stream stream) {
  FERRY_CUDA(cudaStreamDestroy, native(stream));
}
void synchronize_stream(Stream stream) {
  FERRY_CUDA(cudaStreamSynchronize, native(stream));
}

void wait_for_event(Stream stream, Event event) {
  FERRY_CUDA(cudaStreamWaitEvent, native(stream), native_event(event), 0);
}

// Any other error comes again from the call that uses the stream.
bool is_capturing(Stream stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t error = cudaStreamIsCapturing(static_cast<cudaStream_t>(stream), &status);
  return error == cudaSuccess ? status != cudaStreamCaptureStatusNone
                              : error == cudaErrorStreamCaptureImplicit;
}

int relax_capture_mode() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  std::ignore = cudaThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

void restore_capture_mode(int mode) {
  auto callers = static_cast<cudaStreamCaptureMode>(mode);
  std::ignore = cudaThreadExchangeStreamCaptureMode(&callers);
}

Event create_event() {
  cudaEvent_t event = nullptr;
  FERRY_CUDA(cudaEventCreateWithFlags, &event, cudaEventDisableTiming);
  return event;
}

void destroy_event(Event event) {
  FERRY_CUDA(cudaEventDestroy, native_event(event));
}
void record_event(Event event, Stream stream) {
  FERRY_CUDA(cudaEventRecord, native_event(event), native(stream));
}
void synchronize_event(Event event) {
  FERRY_CUDA(cudaEventSynchronize, native_event(event));
}

bool is_complete(Event event) {
  const cudaError_t error = cudaEventQuery(native_event(event));
  if (error != cudaErrorNotReady) check(error, "cudaEventQuery");
  return error == cudaSuccess;
}

}  // namespace ferry::gpu::vendor
