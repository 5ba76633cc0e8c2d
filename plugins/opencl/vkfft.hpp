// One compiled VkFFT transform between two packed arrays in shared virtual memory.
#pragma once

#include <array>

#include "opencl/api.hpp"
#include "toolkit/direction.hpp"

namespace ferry::opencl {

struct FftShape {
  std::array<uint64_t, 3> n;  // axis 0 is the fastest; those of one point come last
  uint64_t batch;
  bool real;
  Precision precision;
  toolkit::Direction direction;

  auto operator<=>(const FftShape &) const = default;
};

// Throws FERRY_UNSUPPORTED for a shape that VkFFT cannot do on this device. The batch and the
// direction do not matter.
void check_supported(cl_device_id device, const FftShape &shape);

class VkFft {
 public:
  // Compiles the kernels, which can take seconds.
  VkFft(cl_context context, cl_device_id device, const FftShape &shape);
  ~VkFft();
  VkFft(const VkFft &) = delete;
  VkFft &operator=(const VkFft &) = delete;

  // The arrays are apart, and aligned as a whole complex value. Complex-to-real input is Hermitian,
  // and is destroyed. A transform may own a work area, so it runs on one queue at a time.
  void run(const void *input, void *output, cl_command_queue queue);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ferry::opencl
