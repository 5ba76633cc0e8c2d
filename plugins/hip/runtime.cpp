// The vendor layer over the HIP runtime of ROCm 5, 6 and 7.
#include <fmt/format.h>
#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <tuple>

#include "hip/check.hpp"

namespace ferry::gpu::vendor {
namespace {

hipEvent_t native_event(Event event) {
  return static_cast<hipEvent_t>(event);
}

hipDeviceProp_t properties_of(int32_t device) {
  hipDeviceProp_t properties{};
  FERRY_HIP(hipGetDeviceProperties, &properties, device);
  return properties;
}

// The runtime aborts the process at the first launch on a card that has no code.
void check_has_code(int32_t device) {
  const std::string features = properties_of(device).gcnArchName;
  const std::string target = features.substr(0, features.find(':'));
  if (std::string_view("," FERRY_AMD_TARGETS ",").find(',' + target + ',') !=
      std::string_view::npos)
    return;
  throw Failure(FERRY_UNSUPPORTED,
                fmt::format("device {} on {} is {}, and the plugin has code for {} (rebuild with "
                            "-Damd_targets, or hide it with ROCR_VISIBLE_DEVICES)",
                            device, node_name(), target, FERRY_AMD_TARGETS));
}

}  // namespace

const char *const api = "hip";
const char *const runtime_library = "libamdhip64.so." FERRY_HIP_MAJOR;

int32_t probe() {
  int count = 0;
  const hipError_t error = hipGetDeviceCount(&count);
  const bool has_driver = access("/dev/kfd", F_OK) == 0;
  if (error != hipSuccess) forget_error();
  if (has_driver && access("/dev/kfd", R_OK | W_OK) != 0) {
    throw Failure(
        FERRY_FAILURE,
        fmt::format("no permission to open /dev/kfd on {} (join its group)", node_name()));
  }
  if (error != hipSuccess && !has_driver) {
    throw Failure(FERRY_UNAVAILABLE,
                  fmt::format("no AMD GPU driver on {} (/dev/kfd not found)", node_name()));
  }
  if (error == hipErrorNoDevice || (error == hipSuccess && count == 0)) {
    throw Failure(FERRY_UNAVAILABLE, fmt::format("no AMD device is visible on {}", node_name()));
  }
  check(error, "hipGetDeviceCount");
  for (int32_t device = 0; device < count; ++device) check_has_code(device);
  return 90;
}

int32_t device_count() {
  int count = 0;
  FERRY_HIP(hipGetDeviceCount, &count);
  return count;
}

int32_t current_device() {
  int device = 0;
  FERRY_HIP(hipGetDevice, &device);
  return device;
}

// Every thread starts on device 0, so only that one needs a sign of use. The one call that gives it
// is deprecated, with no successor.
int32_t device_in_use() {
  if (const int32_t device = current_device(); device != 0) return device;
  for (int32_t device = 0, count = device_count(); device < count; ++device) {
    unsigned flags = 0;
    int active = 0;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    FERRY_HIP(hipDevicePrimaryCtxGetState, device, &flags, &active);
#pragma GCC diagnostic pop
    if (active != 0) return device;
  }
  return -1;
}

void select_device(int32_t device) {
  FERRY_HIP(hipSetDevice, device);
}

void describe_device(ferry_device_info &info) {
  size_t free = 0;
  size_t total = 0;
  FERRY_HIP(hipMemGetInfo, &free, &total);
  const hipDeviceProp_t properties = properties_of(current_device());
  std::snprintf(info.name, sizeof info.name, "%.150s (%.100s)", properties.name,
                properties.gcnArchName);
  info.free_bytes = free;
  info.total_bytes = total;
}

void synchronize_device() {
  check(hipDeviceSynchronize(), "hipDeviceSynchronize");
}

void *allocate(size_t bytes, ferry_memtype type) {
  void *block = nullptr;
  if (type == FERRY_MEMORY_PINNED) {
    FERRY_HIP(hipHostMalloc, &block, bytes, hipHostMallocPortable);
  } else if (type == FERRY_MEMORY_UNIFIED) {
    FERRY_HIP(hipMallocManaged, &block, bytes, hipMemAttachGlobal);
  } else {
    FERRY_HIP(hipMalloc, &block, bytes);
  }
  return block;
}

void release(void *block, ferry_memtype type) {
  type == FERRY_MEMORY_PINNED ? FERRY_HIP(hipHostFree, block) : FERRY_HIP(hipFree, block);
}

// An unregistered pointer is an error on ROCm 5, and has a type of its own from ROCm 6.
ferry_memtype locate(const void *pointer, int32_t &device) {
  hipPointerAttribute_t attributes{};
  const hipError_t error = hipPointerGetAttributes(&attributes, pointer);
  if (error == hipErrorInvalidValue) {
    forget_error();
    return FERRY_MEMORY_HOST;
  }
  check(error, "hipPointerGetAttributes");
#if HIP_VERSION_MAJOR >= 6
  const hipMemoryType type = attributes.type;
#else
  const hipMemoryType type = attributes.memoryType;
#endif
  device = attributes.device;
  if (attributes.isManaged != 0) return FERRY_MEMORY_UNIFIED;
  if (type == hipMemoryTypeDevice) return FERRY_MEMORY_DEVICE;
  return type == hipMemoryTypeHost ? FERRY_MEMORY_PINNED : FERRY_MEMORY_HOST;
}

void copy(void *to, const void *from, size_t bytes, Stream stream) {
  FERRY_HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, native(stream));
}

void fill(void *to, int32_t value, size_t bytes, Stream stream) {
  FERRY_HIP(hipMemsetAsync, to, value, bytes, native(stream));
}

Stream create_stream() {
  hipStream_t stream = nullptr;
  FERRY_HIP(hipStreamCreateWithFlags, &stream, hipStreamNonBlocking);
  return stream;
}

void destroy_stream(Stream stream) {
  FERRY_HIP(hipStreamDestroy, native(stream));
}
void synchronize_stream(Stream stream) {
  FERRY_HIP(hipStreamSynchronize, native(stream));
}

void wait_for_event(Stream stream, Event event) {
  FERRY_HIP(hipStreamWaitEvent, native(stream), native_event(event), 0);
}

// Any other error comes again from the call that uses the stream.
bool is_capturing(Stream stream) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  const hipError_t error = hipStreamIsCapturing(static_cast<hipStream_t>(stream), &status);
  if (error != hipSuccess) forget_error();
  return error == hipSuccess ? status != hipStreamCaptureStatusNone
                             : error == hipErrorStreamCaptureImplicit;
}

int relax_capture_mode() {
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  std::ignore = hipThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

void restore_capture_mode(int mode) {
  auto callers = static_cast<hipStreamCaptureMode>(mode);
  std::ignore = hipThreadExchangeStreamCaptureMode(&callers);
}

Event create_event() {
  hipEvent_t event = nullptr;
  FERRY_HIP(hipEventCreateWithFlags, &event, hipEventDisableTiming);
  return event;
}

void destroy_event(Event event) {
  FERRY_HIP(hipEventDestroy, native_event(event));
}
void record_event(Event event, Stream stream) {
  FERRY_HIP(hipEventRecord, native_event(event), native(stream));
}
void synchronize_event(Event event) {
  FERRY_HIP(hipEventSynchronize, native_event(event));
}

bool is_complete(Event event) {
  const hipError_t error = hipEventQuery(native_event(event));
  error == hipErrorNotReady ? forget_error() : check(error, "hipEventQuery");
  return error == hipSuccess;
}

}  // namespace ferry::gpu::vendor
