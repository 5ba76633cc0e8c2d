// The vendor layer over cuFFT.
#include <cufft.h>
#include <fmt/format.h>

#include <climits>

#include "gpu/context.hpp"

namespace ferry::gpu::vendor {
namespace {

// A full card can also show as an internal error while planning.
void check(cufftResult result, const char *call, bool planning = false) {
  if (result == CUFFT_SUCCESS) return;
  const bool is_full = result == CUFFT_ALLOC_FAILED ||
                       (planning && result == CUFFT_INTERNAL_ERROR && is_nearly_full());
  throw Failure(is_full ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE,
                fmt::format("{} failed with cufftResult {}{}", call, static_cast<int>(result),
                            is_full ? ", most likely for lack of device memory. Free some" : ""));
}

struct CufftHandle {
  CufftHandle() { check(cufftCreate(&handle), "cufftCreate", true); }
  ~CufftHandle() {
    clean_up([&] { check(cufftDestroy(handle), "cufftDestroy"); });
  }
  CufftHandle(const CufftHandle &) = delete;
  CufftHandle &operator=(const CufftHandle &) = delete;

  cufftHandle handle = 0;
};

cufftType native(const FftShape &shape) {
  if (shape.type == FftType::complex) return shape.is_single ? CUFFT_C2C : CUFFT_Z2Z;
  if (shape.type == FftType::real_to_complex) return shape.is_single ? CUFFT_R2C : CUFFT_D2Z;
  return shape.is_single ? CUFFT_C2R : CUFFT_Z2D;
}

template <class From, class To, class... Direction>
cufftResult execute(cufftResult (*call)(cufftHandle, From *, To *, Direction...),
                    cufftHandle handle, const void *input, void *output, Direction... direction) {
  return call(handle, static_cast<From *>(const_cast<void *>(input)), static_cast<To *>(output),
              direction...);
}

}  // namespace

const char *why_no_fft() {
  return nullptr;
}

bool keeps_real_input() {
  return true;
}

bool needs_real_lines(const FftShape & /*shape*/) {
  return false;
}

// cuFFT's manual says that it may combine the members of a batch.
bool mixes_members() {
  return true;
}

bool shares_tables() {
  return false;
}

long long largest_batch(const FftShape & /*shape*/) {
  return LLONG_MAX;
}

FftPlan create_fft(FftShape shape, size_t &work_bytes) {
  auto plan = std::make_unique<CufftHandle>();
  check(cufftSetAutoAllocation(plan->handle, 0), "cufftSetAutoAllocation");
  check(cufftMakePlanMany64(plan->handle, shape.rank, shape.n, shape.input_extents, 1,
                            shape.input_distance, shape.output_extents, 1, shape.output_distance,
                            native(shape), shape.batch, &work_bytes),
        "cufftMakePlanMany64", true);
  return plan.release();
}

void destroy_fft(FftPlan plan) {
  delete static_cast<CufftHandle *>(plan);
}

void run_fft(FftPlan plan, const FftShape &shape, bool forward, const void *input, void *output,
             void *work, Stream stream) {
  const cufftHandle handle = static_cast<CufftHandle *>(plan)->handle;
  check(cufftSetStream(handle, static_cast<cudaStream_t>(stream)), "cufftSetStream");
  check(cufftSetWorkArea(handle, work), "cufftSetWorkArea");
  const auto run = [&](auto of_floats, auto of_doubles, auto... direction) {
    check(shape.is_single ? execute(of_floats, handle, input, output, direction...)
                          : execute(of_doubles, handle, input, output, direction...),
          "cufftExec");
  };
  if (shape.type == FftType::complex) {
    run(cufftExecC2C, cufftExecZ2Z, forward ? CUFFT_FORWARD : CUFFT_INVERSE);
  } else if (shape.type == FftType::real_to_complex) {
    run(cufftExecR2C, cufftExecD2Z);
  } else {
    run(cufftExecC2R, cufftExecZ2D);
  }
}

}  // namespace ferry::gpu::vendor
