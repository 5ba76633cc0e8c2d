// SpFFT's enumerations and exception classes, as programs compiled against its headers know them.
// The names are part of the symbols, and the values are fixed by those programs.
#pragma once

#include <exception>

// NOLINTBEGIN(performance-enum-size, readability-enum-initial-value)
enum SpfftProcessingUnitType : int { SPFFT_PU_HOST = 1, SPFFT_PU_GPU = 2 };
enum SpfftTransformType : int { SPFFT_TRANS_C2C, SPFFT_TRANS_R2C };
enum SpfftIndexFormatType : int { SPFFT_INDEX_TRIPLETS };
enum SpfftScalingType : int { SPFFT_NO_SCALING, SPFFT_FULL_SCALING };
enum SpfftExecType : int { SPFFT_EXEC_SYNCHRONOUS, SPFFT_EXEC_ASYNCHRONOUS };

// These are the first and the last. ferry has one exchange, which serves for them all.
enum SpfftExchangeType : int { SPFFT_EXCH_DEFAULT = 0, SPFFT_EXCH_UNBUFFERED = 5 };

// Only the codes that this library gives.
enum SpfftError : int {
  SPFFT_SUCCESS = 0,
  SPFFT_UNKNOWN_ERROR = 1,
  SPFFT_INVALID_HANDLE_ERROR = 2,
  SPFFT_OVERFLOW_ERROR = 3,
  SPFFT_ALLOCATION_ERROR = 4,
  SPFFT_INVALID_PARAMETER_ERROR = 5,
  SPFFT_DUPLICATE_INDICES_ERROR = 6,
  SPFFT_INVALID_INDICES_ERROR = 7,
  SPFFT_MPI_SUPPORT_ERROR = 8,
  SPFFT_MPI_ERROR = 9,
  SPFFT_MPI_PARAMETER_MISMATCH_ERROR = 10,
  SPFFT_GPU_ALLOCATION_ERROR = 16,
  SPFFT_GPU_NO_DEVICE_ERROR = 18
};
// NOLINTEND(performance-enum-size, readability-enum-initial-value)

// A handler matches an exception by the names of its classes, so the hierarchy must be SpFFT's.
#pragma GCC visibility push(default)
namespace spfft {

struct GenericError : std::exception {
  virtual SpfftError error_code() const noexcept = 0;
};
struct OverflowError : GenericError {};
struct HostAllocationError : GenericError {};
struct InvalidParameterError : GenericError {};
struct DuplicateIndicesError : GenericError {};
struct InvalidIndicesError : GenericError {};
struct MPISupportError : GenericError {};
struct MPIError : GenericError {};
struct MPIParameterMismatchError : GenericError {};
struct GPUError : GenericError {};
struct GPUAllocationError : GPUError {};
struct GPUNoDeviceError : GPUError {};

}  // namespace spfft
#pragma GCC visibility pop
