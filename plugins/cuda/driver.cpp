// The questions that the CUDA runtime may answer only after making a context, which must not exist
// before the device is chosen. They go to the driver, which the probe has found and started.
#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

#include "gpu/context.hpp"

namespace ferry::gpu::vendor {
namespace {

template <class Function>
class DriverCall {
 public:
  explicit DriverCall(const char *name) : name_(name) {
    static void *const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (driver != nullptr) function_ = reinterpret_cast<Function *>(dlsym(driver, name));
    if (function_ == nullptr)
      throw Failure(FERRY_FAILURE, fmt::format("libcuda.so.1 lacks {}. Update the driver.", name));
  }

  template <class... Args>
  [[nodiscard]] CUresult attempt(Args... args) const {
    return function_(args...);
  }

  template <class... Args>
  void operator()(Args... args) const {
    const CUresult result = function_(args...);
    if (result != CUDA_SUCCESS) {
      throw Failure(FERRY_FAILURE, fmt::format("{} failed with CUDA driver error {}", name_,
                                               static_cast<int>(result)));
    }
  }

 private:
  const char *name_;
  Function *function_ = nullptr;
};

}  // namespace

int32_t current_device() {
  static const DriverCall<CUresult(CUcontext *)> get_context("cuCtxGetCurrent");
  static const DriverCall<CUresult(CUdevice *)> get_device("cuCtxGetDevice");
  CUcontext context = nullptr;
  CUdevice device = -1;
  get_context(&context);
  // A reset leaves the thread with a context that has been destroyed.
  return context != nullptr && get_device.attempt(&device) == CUDA_SUCCESS ? device : -1;
}

int32_t device_in_use() {
  static const DriverCall<decltype(cuDevicePrimaryCtxGetState)> get_state(
      "cuDevicePrimaryCtxGetState");
  if (const int32_t device = current_device(); device >= 0) return device;
  for (int32_t device = 0, count = device_count(); device < count; ++device) {
    unsigned flags = 0;
    int active = 0;
    get_state(device, &flags, &active);
    if (active != 0) return device;
  }
  return -1;
}

// NOLINTNEXTLINE(misc-use-internal-linkage): gpu/runtime.hpp declares it
uint64_t number_of_block(void *block, uint64_t if_unknown) {
  static const DriverCall<decltype(cuPointerGetAttribute)> get_attribute("cuPointerGetAttribute");
  unsigned long long number = 0;
  const CUresult result = get_attribute.attempt(&number, CU_POINTER_ATTRIBUTE_BUFFER_ID,
                                                reinterpret_cast<CUdeviceptr>(block));
  if (result == CUDA_SUCCESS) return number + 1;
  const bool is_gone = result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_CONTEXT ||
                       result == CUDA_ERROR_CONTEXT_IS_DESTROYED ||
                       result == CUDA_ERROR_DEINITIALIZED;
  return is_gone ? 0 : if_unknown;
}

// For a pointer that is not CUDA's, the call succeeds and the attributes are null.
ferry_memtype locate(const void *pointer, int32_t &device) {
  static const DriverCall<decltype(cuPointerGetAttributes)> get_attributes(
      "cuPointerGetAttributes");
  unsigned type = 0;
  unsigned managed = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void *, 3> values{&type, &managed, &device};
  get_attributes(3U, attributes.data(), values.data(), reinterpret_cast<CUdeviceptr>(pointer));
  if (managed != 0) return FERRY_MEMORY_UNIFIED;
  if (type == CU_MEMORYTYPE_DEVICE) return FERRY_MEMORY_DEVICE;
  return type == CU_MEMORYTYPE_HOST ? FERRY_MEMORY_PINNED : FERRY_MEMORY_HOST;
}

}  // namespace ferry::gpu::vendor
