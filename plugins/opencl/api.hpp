// OpenCL's C API with exceptions and owners, and what the parts of this plugin share.
#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "toolkit/entry.hpp"
#include "toolkit/options.hpp"

namespace ferry::opencl {

using toolkit::Failure;

const ferry_services &services();

template <class Body>
ferry_status answer(const Body &body) noexcept {
  return toolkit::answer(services(), body);
}

// The type of an array's real numbers.
enum class Precision : uint8_t { float32, float64 };

template <class Desc>
Precision precision_of(const Desc &desc) {
  return toolkit::is_single(desc) ? Precision::float32 : Precision::float64;
}

constexpr size_t real_bytes(Precision precision) {
  return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

inline void check(cl_int code, const std::string_view call) {
  if (code == CL_SUCCESS) return;
  const bool is_full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY;
  throw Failure(is_full ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE,
                std::string(call) + " gave OpenCL error " + std::to_string(code));
}

// OpenCL itself keeps a released object for as long as queued work needs it.
template <class Handle>
using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

// Calls one of the clCreate functions, which take the place for their status last.
template <class Create, class... Args>
auto create(const char *call, Create function, Args... args) {
  cl_int code = CL_SUCCESS;
  const auto made = function(args..., &code);
  check(code, call);
  return made;
}

// Calls one of the clGet...Info functions. What it does not know is zero, or empty.
template <class T, class Query, class... Args>
T info(Query query, Args... args) {
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    size_t bytes = 0;
    query(args..., 0, nullptr, &bytes);
    value.resize(bytes);
    query(args..., bytes, value.data(), nullptr);
    value.erase(value.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  } else {
    query(args..., sizeof(T), &value, nullptr);  // NOLINT(*-sizeof-expression): T may be a handle
  }
  return value;
}

inline std::string build_log(cl_program program, cl_device_id device) {
  return info<std::string>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

}  // namespace ferry::opencl
