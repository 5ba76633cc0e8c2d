// The vendor layer over the HIP runtime of ROCm 5, 6 and 7.
#include "hip/names.hpp"
// After the names that it uses.
#include <cstdio>

#include "gpu/runtime.hpp"

namespace ferry::gpu::vendor {
namespace {

hipDeviceProp_t properties_of(int32_t device) {
  hipDeviceProp_t properties{};
  FERRY_CALL(GetDeviceProperties, &properties, device);
  return properties;
}

// The runtime's name goes on with features, as in gfx90a:xnack-.
std::string architecture_of(int32_t device) {
  const std::string name = properties_of(device).gcnArchName;
  return name.substr(0, name.find(':'));
}

// The runtime aborts the process at the first launch on a card that has no code.
void check_has_code(int32_t device) {
  const std::string target = architecture_of(device);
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

int32_t current_device() {
  int device = 0;
  FERRY_CALL(GetDevice, &device);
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
    FERRY_CALL(DevicePrimaryCtxGetState, device, &flags, &active);
#pragma GCC diagnostic pop
    if (active != 0) return device;
  }
  return -1;
}

void describe_device(ferry_device_info &info) {
  const hipDeviceProp_t properties = properties_of(current_device());
  std::snprintf(info.name, sizeof info.name, "%.150s (%.100s)", properties.name,
                properties.gcnArchName);
  describe_memory(info);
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

// Some releases write only 32 bits. No process outlives a fault of the device.
uint64_t number_of_block(void *block, uint64_t /*if_unknown*/) {
  uint64_t number = 0;
  if (hipPointerGetAttribute(&number, HIP_POINTER_ATTRIBUTE_BUFFER_ID, block) == hipSuccess)
    return number + 1;
  forget_error();
  return 0;
}

void start_kernel(const void *function, const Blocks &blocks, void **arguments, Stream stream) {
  launch_kernel(function, blocks, arguments, stream);
}

}  // namespace ferry::gpu::vendor
