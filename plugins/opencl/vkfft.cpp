// VkFFT is a header that calls OpenCL and the C library itself. Five of those calls are redirected:
//  - clSetKernelArg, so that it takes any pointer into shared virtual memory for a buffer object.
//  - clBuildProgram and printf, so that a build's log goes into the error, and not to stdout.
//  - clGetDeviceInfo, so that it plans for no more local memory than a GPU has.
//  - setlocale, which would change every thread's locale. This thread's is changed instead.
#include "opencl/vkfft.hpp"

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

thread_local std::array<cl_mem, 2> shared_arrays;
thread_local std::string failed_build_log;

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
  for (const cl_mem &array : shared_arrays) {
    if (value == &array) return clSetKernelArgSVMPointer(kernel, index, array);
  }
  return clSetKernelArg(kernel, index, bytes, value);
}

cl_int build_program(cl_program program, const cl_device_id *device, const char *options) {
  const cl_int code = clBuildProgram(program, 1, device, options, nullptr, nullptr);
  if (code != CL_SUCCESS) failed_build_log = ferry::opencl::build_log(program, *device);
  return code;
}

// A CPU reports megabytes of local memory, and VkFFT would then give a very long line to one work
// group. A CPU's driver keeps every value of a group on one thread's stack, which overflows.
cl_ulong usable_local_bytes(cl_device_id device) {
  const cl_ulong most = cl_ulong{64} << 10;
  return std::min(most,
                  ferry::opencl::info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE));
}

cl_int describe_device(cl_device_id device, cl_device_info what, size_t bytes, void *value,
                       size_t *written) {
  if (what != CL_DEVICE_LOCAL_MEM_SIZE) return clGetDeviceInfo(device, what, bytes, value, written);
  *static_cast<cl_ulong *>(value) = usable_local_bytes(device);
  return CL_SUCCESS;
}

template <class... Args>
char *ignore(Args...) {
  return nullptr;
}

}  // namespace

#define clSetKernelArg set_argument
#define clBuildProgram(program, count, device, options, ...) build_program(program, device, options)
#define clGetDeviceInfo describe_device
#undef printf
#define printf ignore
#define setlocale ignore
#include <vkFFT.h>

namespace ferry::opencl {
namespace {

// Constants are printed into the kernels' source, where a decimal comma would be an operator.
VkFFTResult compile(VkFFTApplication &application, const VkFFTConfiguration &configuration) {
  static const auto plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const auto callers = uselocale(plain);
  const VkFFTResult result = initializeVkFFT(&application, configuration);
  uselocale(callers);
  return result;
}

void check_result(VkFFTResult result, const FftShape &shape) {
  if (result == VKFFT_SUCCESS) return;
  const bool is_full = result == VKFFT_ERROR_FAILED_TO_ALLOCATE;
  std::string message = "VkFFT gave error " + std::to_string(result) + " on a grid of " +
                        std::to_string(shape.n[0]) + " x " + std::to_string(shape.n[1]) + " x " +
                        std::to_string(shape.n[2]);
  if (result == VKFFT_ERROR_FAILED_TO_COMPILE_PROGRAM) {
    message += ", whose kernels did not build: " + failed_build_log;
  }
  throw Failure(is_full ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE, message);
}

}  // namespace

void check_supported(cl_device_id device, const FftShape &shape) {
  // VkFFT does an odd real line only in local memory, where Bluestein may pad it fourfold.
  const uint64_t in_local_memory =
      std::bit_floor(usable_local_bytes(device)) / (2 * real_bytes(shape.precision));
  if (shape.real && shape.n[0] % 2 == 1 && shape.n[0] > in_local_memory / 4) {
    throw Failure(FERRY_UNSUPPORTED, "VkFFT has no real transform of so long an odd length");
  }
  // VkFFT splits a line into at most three passes, and would say so only at the first run.
  if (std::ranges::max(shape.n) > uint64_t{1} << 23) {
    throw Failure(FERRY_UNSUPPORTED, "VkFFT is not given an axis of more than 2^23 points");
  }
}

// The application keeps pointers to the rest.
struct VkFft::State {
  cl_context context;
  cl_device_id device;
  FftShape shape;
  uint64_t signal_bytes = 0;
  uint64_t spectrum_bytes = 0;
  VkFFTApplication application{};
};

VkFft::VkFft(cl_context context, cl_device_id device, const FftShape &shape)
    : state_(new State{.context = context, .device = device, .shape = shape}) {
  const auto &n = shape.n;
  const uint64_t lines = n[1] * n[2] * shape.batch;
  state_->signal_bytes = n[0] * lines * (shape.real ? 1 : 2) * real_bytes(shape.precision);
  state_->spectrum_bytes =
      (shape.real ? (n[0] / 2) + 1 : n[0]) * lines * 2 * real_bytes(shape.precision);

  VkFFTConfiguration configuration{};
  configuration.context = &state_->context;
  configuration.device = &state_->device;
  configuration.FFTdim = 3 - std::ranges::count(n, 1);
  std::ranges::copy(n, configuration.size);
  configuration.numberBatches = shape.batch;
  configuration.doublePrecision = shape.precision == Precision::float64;
  configuration.useLUT = 1;
  configuration.performR2C = shape.real;
  // Two real lines share a complex transform. Were they two fields, a NaN would pass between them.
  configuration.disableMergeSequencesR2C = configuration.FFTdim == 1;
  configuration.isInputFormatted = 1;
  configuration.inputBufferStride[0] = n[0];
  configuration.inverseReturnToInputBuffer = shape.real;
  configuration.inputBufferSize = &state_->signal_bytes;
  configuration.bufferSize = &state_->spectrum_bytes;
  configuration.makeForwardPlanOnly = shape.direction == toolkit::Direction::forward;
  configuration.makeInversePlanOnly = shape.direction == toolkit::Direction::backward;
  check_result(compile(state_->application, configuration), shape);
}

VkFft::~VkFft() {
  deleteVkFFT(&state_->application);
}

// A real transform's "input buffer" is its signal, in both directions.
void VkFft::run(const void *input, void *output, cl_command_queue queue) {
  const bool forward = state_->shape.direction == toolkit::Direction::forward;
  shared_arrays = {reinterpret_cast<cl_mem>(const_cast<void *>(input)),
                   reinterpret_cast<cl_mem>(output)};
  if (state_->shape.real && !forward) std::swap(shared_arrays[0], shared_arrays[1]);
  VkFFTLaunchParams launch{};
  launch.commandQueue = &queue;
  launch.inputBuffer = &shared_arrays.front();
  launch.buffer = launch.outputBuffer = &shared_arrays.back();
  check_result(VkFFTAppend(&state_->application, forward ? -1 : 1, &launch), state_->shape);
}

}  // namespace ferry::opencl
