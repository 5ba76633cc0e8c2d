// The vendor layer over the CUDA runtime, which is linked statically.
#include "cuda/names.hpp"
// After the names that it uses.
#include <cstdio>

#include "cuda/targets.hpp"
#include "gpu/runtime.hpp"

namespace ferry::gpu::vendor {
namespace {

// A kernel must be allowed more than this before it asks.
constexpr size_t usual_shared_bytes = size_t{48} << 10;

void check_has_code(int32_t device, int driver) {
  int major = 0;
  int minor = 0;
  FERRY_CALL(DeviceGetAttribute, &major, cudaDevAttrComputeCapabilityMajor, device);
  FERRY_CALL(DeviceGetAttribute, &minor, cudaDevAttrComputeCapabilityMinor, device);
  const std::string cause =
      why_no_code((10 * major) + minor, std::array{FERRY_NVIDIA_TARGETS}, driver, CUDART_VERSION);
  if (cause.empty()) return;
  throw Failure(FERRY_UNSUPPORTED, fmt::format("device {} on {} is sm_{}{}, and {}", device,
                                               node_name(), major, minor, cause));
}

}  // namespace

const char *const api = "cuda";
const char *const runtime_library = "libcufft.so." FERRY_CUFFT_MAJOR;

int32_t probe() {
  int driver = 0;
  FERRY_CALL(DriverGetVersion, &driver);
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
  for (int32_t device = 0; device < count; ++device) check_has_code(device, driver);
  return 100;
}

void describe_device(ferry_device_info &info) {
  cudaDeviceProp properties{};
  FERRY_CALL(GetDeviceProperties, &properties, current_device());
  std::snprintf(info.name, sizeof info.name, "%s", properties.name);
  describe_memory(info);
}

// Every thread allows the same amount, so none can lower what another is about to use.
void start_kernel(const void *function, const Blocks &blocks, void **arguments, Stream stream) {
  if (blocks.shared_bytes > usual_shared_bytes) {
    FERRY_CALL(FuncSetAttribute, function, cudaFuncAttributeMaxDynamicSharedMemorySize,
               static_cast<int>(most_shared_bytes()));
  }
  launch_kernel(function, blocks, arguments, stream);
}

}  // namespace ferry::gpu::vendor
