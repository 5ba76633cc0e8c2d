#include "opencl/kernels.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "opencl/device.hpp"
#include "opencl/kernel_source.hpp"

namespace ferry::opencl {
namespace {

// One size for every launch, since some drivers compile a kernel again for each.
constexpr size_t group_size = 128;

Shared<cl_program> build(Device &device, Precision precision) {
  std::array texts{common_source, restride_source, map_source, pointwise_source};
  const char *const options = precision == Precision::float32 ? "-DREAL=float -DREAL2=float2"
                                                              : "-DREAL=double -DREAL2=double2";
  Shared<cl_program> program(create("clCreateProgramWithSource", clCreateProgramWithSource,
                                    device.context(), texts.size(), texts.data(), nullptr),
                             clReleaseProgram);
  cl_device_id id = device.id();
  const cl_int code = clBuildProgram(program.get(), 1, &id, options, nullptr, nullptr);
  if (code == CL_BUILD_PROGRAM_FAILURE) {
    throw Failure(FERRY_FAILURE, "ferry's kernels did not build: " + build_log(program.get(), id));
  }
  check(code, "clBuildProgram");
  return program;
}

struct Built {
  Shared<cl_program> program;
  std::map<std::string, cl_kernel> kernels;
};

// A kernel object holds its arguments, so threads take turns with it.
std::mutex mutex;

cl_kernel find_kernel(Device &device, Precision precision, const std::string &name) {
  static auto &all = *new std::map<std::pair<int32_t, Precision>, Built>;
  Built &built = all[{device.index(), precision}];
  if (!built.program) built.program = build(device, precision);
  cl_kernel &kernel = built.kernels[name];
  if (kernel == nullptr) {
    kernel = create("clCreateKernel", clCreateKernel, built.program.get(), name.c_str());
  }
  return kernel;
}

}  // namespace

void Launcher::operator()(const std::string &name, cl_long count, cl_long fields,
                          std::initializer_list<Argument> arguments) const {
  Device &device = current_device();
  const std::lock_guard lock(mutex);
  cl_kernel kernel = find_kernel(device, precision_, name);
  cl_uint at = 0;
  check(clSetKernelArg(kernel, at++, sizeof count, &count), "clSetKernelArg");
  for (const Argument &argument : arguments) {
    check(argument.bytes == 0 ? clSetKernelArgSVMPointer(kernel, at, argument.value)
                              : clSetKernelArg(kernel, at, argument.bytes, argument.value),
          "clSetKernelArg");
    ++at;
  }
  const size_t width = std::clamp<size_t>(
      info<size_t>(clGetKernelWorkGroupInfo, kernel, device.id(), CL_KERNEL_WORK_GROUP_SIZE), 1,
      group_size);
  const std::array<size_t, 2> group{width, 1};
  const std::array<size_t, 2> all{(count + width - 1) / width * width, static_cast<size_t>(fields)};
  check(clEnqueueNDRangeKernel(queue_, kernel, 2, nullptr, all.data(), group.data(), 0, nullptr,
                               nullptr),
        "clEnqueueNDRangeKernel");
  check(clFlush(queue_), "clFlush");
}

}  // namespace ferry::opencl
