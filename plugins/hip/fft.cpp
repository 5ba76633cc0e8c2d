// The vendor layer over hipFFT.
#include <fmt/format.h>

#include "gpu/context.hpp"
#include "hip/binding.hpp"

namespace ferry::gpu::vendor {
namespace {

using namespace hip;

struct HipFft {
  struct Runs {
    FftExecComplex *complex = nullptr;
    FftExecReal *from_real = nullptr;
    FftExecReal *to_real = nullptr;
  };

  HipFft() {
    void *const library = open_library({"libhipfft.so.0", "libhipfft.so"});
    const bool whole = bind(library, "hipfftCreate", create) &&
                       bind(library, "hipfftSetAutoAllocation", set_auto_allocation) &&
                       bind(library, "hipfftMakePlanMany64", make_plan) &&
                       bind(library, "hipfftSetStream", set_stream) &&
                       bind(library, "hipfftSetWorkArea", set_work_area) &&
                       bind(library, "hipfftExecZ2Z", of_doubles.complex) &&
                       bind(library, "hipfftExecD2Z", of_doubles.from_real) &&
                       bind(library, "hipfftExecZ2D", of_doubles.to_real) &&
                       bind(library, "hipfftExecC2C", of_floats.complex) &&
                       bind(library, "hipfftExecR2C", of_floats.from_real) &&
                       bind(library, "hipfftExecC2R", of_floats.to_real) &&
                       bind(library, "hipfftDestroy", destroy);
    if (!whole)
      problem = library == nullptr ? "hipFFT (libhipfft.so.0) does not load"
                                   : "hipFFT lacks a function that ferry needs";
  }

  const char *problem = nullptr;
  FftCreate *create = nullptr;
  FftSetAutoAllocation *set_auto_allocation = nullptr;
  FftMakePlanMany64 *make_plan = nullptr;
  FftSetPointer *set_stream = nullptr;
  FftSetPointer *set_work_area = nullptr;
  Runs of_floats;
  Runs of_doubles;
  FftDestroy *destroy = nullptr;
};

const HipFft &binding() {
  static const HipFft bound;
  return bound;
}

const HipFft &hipfft() {
  const HipFft &bound = binding();
  if (bound.problem != nullptr) throw Failure(FERRY_UNSUPPORTED, bound.problem);
  return bound;
}

void check(int result, const char *call) {
  if (result == fft_success) return;
  throw Failure(result == fft_allocation_failed ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE,
                fmt::format("{} failed with hipfftResult {}", call, result));
}

int native(const FftShape &shape) {
  if (shape.type == FftType::complex) return shape.is_single ? fft_c2c : fft_z2z;
  if (shape.type == FftType::real_to_complex) return shape.is_single ? fft_r2c : fft_d2z;
  return shape.is_single ? fft_c2r : fft_z2d;
}

struct Destroy {
  void operator()(void *plan) const {
    clean_up([&] { destroy_fft(plan); });
  }
};

}  // namespace

const char *why_no_fft() {
  return binding().problem;
}

// Some releases of rocFFT use it as a work area.
bool keeps_real_input() {
  return false;
}

FftPlan create_fft(FftShape shape, size_t &work_bytes) {
  void *plan = nullptr;
  check(hipfft().create(&plan), "hipfftCreate");
  std::unique_ptr<void, Destroy> owner(plan);
  check(hipfft().set_auto_allocation(plan, 0), "hipfftSetAutoAllocation");
  check(hipfft().make_plan(plan, shape.rank, shape.n, shape.input_extents, 1, shape.input_distance,
                           shape.output_extents, 1, shape.output_distance, native(shape),
                           shape.batch, &work_bytes),
        "hipfftMakePlanMany64");
  return owner.release();
}

void destroy_fft(FftPlan plan) {
  check(hipfft().destroy(plan), "hipfftDestroy");
}

void run_fft(FftPlan plan, const FftShape &shape, bool forward, const void *input, void *output,
             void *work, Stream stream) {
  check(hipfft().set_stream(plan, stream), "hipfftSetStream");
  check(hipfft().set_work_area(plan, work), "hipfftSetWorkArea");
  auto *const from = const_cast<void *>(input);
  const HipFft::Runs &runs = shape.is_single ? hipfft().of_floats : hipfft().of_doubles;
  if (shape.type == FftType::complex) {
    check(runs.complex(plan, from, output, forward ? fft_forward : fft_backward), "hipfftExec");
  } else {
    check((shape.type == FftType::real_to_complex ? runs.from_real : runs.to_real)(plan, from,
                                                                                   output),
          "hipfftExec");
  }
}

}  // namespace ferry::gpu::vendor
