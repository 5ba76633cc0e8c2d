// Fails to compile if binding.hpp disagrees with the headers of hipFFT or rocTX that are installed.
#include <type_traits>

#include "hip/binding.hpp"

#if __has_include(<hipfft/hipfft.h>)
#include <hipfft/hipfft.h>
#define FERRY_HAS_HIPFFT
#endif
#if __has_include(<rocprofiler-sdk-roctx/roctx.h>)
#include <rocprofiler-sdk-roctx/roctx.h>
#define FERRY_HAS_ROCTX
#elif __has_include(<roctracer/roctx.h>)
#include <roctracer/roctx.h>
#define FERRY_HAS_ROCTX
#endif

namespace ferry::gpu::hip {
namespace {

// What a type is to the calling convention.
template <class T>
using Passed =
    std::conditional_t<std::is_pointer_v<T>, void *,
                       std::conditional_t<std::is_enum_v<T> && sizeof(T) == sizeof(int), int, T>>;

template <class Result, class... Args>
auto passed(Result (*)(Args...)) -> Passed<Result> (*)(Passed<Args>...);

template <class Ours, auto theirs>
inline constexpr bool agrees =
    std::is_same_v<decltype(passed(static_cast<Ours *>(nullptr))), decltype(passed(theirs))>;

#ifdef FERRY_HAS_HIPFFT
static_assert(fft_success == HIPFFT_SUCCESS && fft_allocation_failed == HIPFFT_ALLOC_FAILED);
static_assert(fft_exec_failed == HIPFFT_EXEC_FAILED && fft_parse_error == HIPFFT_PARSE_ERROR);
static_assert(fft_c2c == HIPFFT_C2C && fft_r2c == HIPFFT_R2C && fft_c2r == HIPFFT_C2R);
static_assert(fft_z2z == HIPFFT_Z2Z && fft_d2z == HIPFFT_D2Z && fft_z2d == HIPFFT_Z2D);
static_assert(fft_forward == HIPFFT_FORWARD && fft_backward == HIPFFT_BACKWARD);
static_assert(agrees<FftCreate, hipfftCreate> && agrees<FftDestroy, hipfftDestroy>);
static_assert(agrees<FftSetAutoAllocation, hipfftSetAutoAllocation>);
static_assert(agrees<FftMakePlanMany64, hipfftMakePlanMany64>);
static_assert(agrees<FftSetPointer, hipfftSetStream> && agrees<FftSetPointer, hipfftSetWorkArea>);
static_assert(agrees<FftExecComplex, hipfftExecZ2Z> && agrees<FftExecComplex, hipfftExecC2C>);
static_assert(agrees<FftExecReal, hipfftExecR2C> && agrees<FftExecReal, hipfftExecC2R>);
static_assert(agrees<FftExecReal, hipfftExecD2Z> && agrees<FftExecReal, hipfftExecZ2D>);
#endif

#ifdef FERRY_HAS_ROCTX
static_assert(agrees<RangePush, roctxRangePushA> && agrees<RangePop, roctxRangePop>);
#endif

}  // namespace
}  // namespace ferry::gpu::hip
