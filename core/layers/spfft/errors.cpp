#include "layers/spfft/errors.hpp"

#include <new>
#include <stdexcept>

namespace ferry::spfft {
namespace {

// SpFFT's own classes have room for no message.
template <class Kind>
class Explained : public Kind {
 public:
  Explained(SpfftError code, const std::string &message) : code_(code), message_(message) {}
  const char *what() const noexcept override { return message_.what(); }
  SpfftError error_code() const noexcept override { return code_; }

 private:
  SpfftError code_;
  std::runtime_error message_;  // a string that is copied without throwing
};

}  // namespace

void throw_error(SpfftError code, const std::string &message) {
  using namespace ::spfft;
  switch (code) {
    case SPFFT_OVERFLOW_ERROR:
      throw Explained<OverflowError>(code, message);
    case SPFFT_ALLOCATION_ERROR:
      throw Explained<HostAllocationError>(code, message);
    case SPFFT_INVALID_PARAMETER_ERROR:
      throw Explained<InvalidParameterError>(code, message);
    case SPFFT_DUPLICATE_INDICES_ERROR:
      throw Explained<DuplicateIndicesError>(code, message);
    case SPFFT_INVALID_INDICES_ERROR:
      throw Explained<InvalidIndicesError>(code, message);
    case SPFFT_MPI_SUPPORT_ERROR:
      throw Explained<MPISupportError>(code, message);
    case SPFFT_MPI_ERROR:
      throw Explained<MPIError>(code, message);
    case SPFFT_MPI_PARAMETER_MISMATCH_ERROR:
      throw Explained<MPIParameterMismatchError>(code, message);
    case SPFFT_GPU_ALLOCATION_ERROR:
      throw Explained<GPUAllocationError>(code, message);
    case SPFFT_GPU_NO_DEVICE_ERROR:
      throw Explained<GPUNoDeviceError>(code, message);
    default:
      throw Explained<GenericError>(code, message);
  }
}

void require_at_least(int least, int value, const char *name) {
  if (value < least) refuse("{} is {}. Give {} or more.", name, value, least);
}

void check(ferry_status status, SpfftError out_of_memory) {
  if (status == FERRY_SUCCESS) return;
  SpfftError code = SPFFT_UNKNOWN_ERROR;
  if (status == FERRY_INVALID_ARGUMENT) code = SPFFT_INVALID_PARAMETER_ERROR;
  if (status == FERRY_OUT_OF_MEMORY) code = out_of_memory;
  if (status == FERRY_UNAVAILABLE) code = SPFFT_GPU_NO_DEVICE_ERROR;
  fail(code, "{}", ferry_last_error());
}

SpfftError code_of(const std::exception &error) {
  if (const auto *own = dynamic_cast<const ::spfft::GenericError *>(&error)) {
    return own->error_code();
  }
  return dynamic_cast<const std::bad_alloc *>(&error) != nullptr ? SPFFT_ALLOCATION_ERROR
                                                                 : SPFFT_UNKNOWN_ERROR;
}

}  // namespace ferry::spfft
