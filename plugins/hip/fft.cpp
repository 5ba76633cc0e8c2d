// The vendor layer over hipFFT.
#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include "gpu/context.hpp"
#include "hip/binding.hpp"

namespace ferry::gpu::vendor {
namespace {

using namespace hip;

// rocFFT has no lock on its table of kernels, which planning changes. So planning runs alone.
std::shared_mutex planning;

// The HIP runtime that calls from `library` go to by themselves, or null.
const char *runtime_of(void *library) {
  Dl_info found{};
  void *const function = dlsym(library, "hipRuntimeGetVersion");
  return function != nullptr && dladdr(function, &found) != 0 ? found.dli_fname : nullptr;
}

// hipFFT has the same soname in every ROCm, so the loader may find one that was built for another.
std::string why_foreign(void *library) {
  const char *const theirs = runtime_of(library);
  const char *const ours = runtime_of(RTLD_DEFAULT);
  if (theirs == nullptr || ours == nullptr || std::string_view(theirs) == ours) return {};
  return fmt::format(
      "hipFFT is from another ROCm: it needs {}, but the plugin runs on {} (put the plugin's ROCm "
      "first in LD_LIBRARY_PATH)",
      theirs, ours);
}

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
    if (library == nullptr) {
      problem = "hipFFT (libhipfft.so.0) does not load";
    } else {
      problem = whole ? why_foreign(library) : "hipFFT lacks a function that ferry needs";
    }
  }

  std::string problem;  // or empty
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
  static const auto &bound = *new HipFft;
  return bound;
}

const HipFft &hipfft() {
  const HipFft &bound = binding();
  if (!bound.problem.empty()) throw Failure(FERRY_UNSUPPORTED, bound.problem);
  return bound;
}

// With the caller's work area, hipFFT has no code for a lack of memory. It makes rocFFT's plans for
// each direction and placement, and gives a parse error if all fail. If some do, their runs fail.
void check(int result, const char *call) {
  if (result == fft_success) return;
  const bool is_full =
      result == fft_allocation_failed ||
      ((result == fft_parse_error || result == fft_exec_failed) && is_nearly_full());
  throw Failure(is_full ? FERRY_OUT_OF_MEMORY : FERRY_FAILURE,
                fmt::format("{} failed with hipfftResult {}{}", call, result,
                            is_full ? ", and the device is out of memory or nearly so" : ""));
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
  return binding().problem.empty() ? nullptr : binding().problem.c_str();
}

// Some releases of rocFFT use it as a work area.
bool keeps_real_input() {
  return false;
}

// rocFFT does the two fastest axes of a small real grid in one complex kernel, of half the length
// along x. From ROCm 6 until rocFFT 1.0.40, that kernel shares its twiddles with any live complex
// plan of its size, though it needs more of them, and the results are then wrong. The kernel holds
// a whole plane in a work group's local memory, so larger planes are safe.
bool needs_real_lines(const FftShape &shape) {
  constexpr long long most_local_bytes = 160 << 10;  // on gfx950
  if (shape.type == FftType::complex || shape.rank == 1) return false;
  const long long x = shape.n[shape.rank - 1];
  return x % 2 == 0 &&
         (x * shape.n[shape.rank - 2] * (shape.is_single ? 4 : 8) <= most_local_bytes ||
          largest_batch(shape) == 0);
}

bool mixes_members() {
  return false;
}

// rocFFT keeps them by length and device, for as long as any plan refers to them.
bool shares_tables() {
  return true;
}

// Some of rocFFT's kernels lay the batch, a batch's planes or a real grid's rows along an axis of
// the launch that ends at 65,535.
long long largest_batch(const FftShape &shape) {
  constexpr long long most = 65535;
  const long long rows = (shape.rank > 1 ? shape.n[0] : 1) * (shape.rank > 2 ? shape.n[1] : 1);
  if (shape.type != FftType::complex && rows > most) return 0;
  return shape.rank < 3 ? most : std::max(most / std::ranges::max(shape.n), 1LL);
}

FftPlan create_fft(FftShape shape, size_t &work_bytes) {
  void *plan = nullptr;
  check(hipfft().create(&plan), "hipfftCreate");
  std::unique_ptr<void, Destroy> owner(plan);
  const std::lock_guard lock(planning);
  check(hipfft().set_auto_allocation(plan, 0), "hipfftSetAutoAllocation");
  check(hipfft().make_plan(plan, shape.rank, shape.n, shape.input_extents, 1, shape.input_distance,
                           shape.output_extents, 1, shape.output_distance, native(shape),
                           shape.batch, &work_bytes),
        "hipfftMakePlanMany64");
  return owner.release();
}

void destroy_fft(FftPlan plan) {
  const std::lock_guard lock(planning);
  check(hipfft().destroy(plan), "hipfftDestroy");
}

void run_fft(FftPlan plan, const FftShape &shape, bool forward, const void *input, void *output,
             void *work, Stream stream) {
  const std::shared_lock lock(planning);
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
