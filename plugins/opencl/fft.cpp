// FFTs with any strides. VkFFT sees only packed arrays aligned to 16 bytes; others cost a copy.
#include <algorithm>
#include <bit>
#include <optional>

#include "opencl/kernels.hpp"
#include "opencl/memory.hpp"
#include "opencl/plan_cache.hpp"
#include "opencl/transforms.hpp"

namespace ferry::opencl {
namespace {

// Three axes, then the batch. The kernels take it as a long4.
using Axes = std::array<cl_long, 4>;

// A batch of signals or of spectra.
class Layout {
 public:
  Layout(const Axes &n, int64_t width, const int64_t *strides, int64_t distance)
      : n_(n), width_(width), doubles_(width) {
    for (size_t axis = 0; axis < n.size(); ++axis) {
      packed_[axis] = doubles_;
      // The stride of a single point is never used, and so was never checked.
      given_[axis] = n[axis] == 1 ? doubles_ : width * (axis < 3 ? strides[axis] : distance);
      doubles_ *= n[axis];
    }
  }

  [[nodiscard]] int64_t doubles() const { return doubles_; }

  [[nodiscard]] bool is_packed(const double *array) const {
    return given_ == packed_ && reinterpret_cast<uintptr_t>(array) % 16 == 0;
  }

  // With `real_length` set, the copy is made Hermitian.
  void pack(const double *from, double *to, cl_long real_length, cl_command_queue queue) const {
    restride(from, given_, to, packed_, real_length, queue);
  }

  void unpack(const double *from, double *to, cl_command_queue queue) const {
    restride(from, packed_, to, given_, 0, queue);
  }

 private:
  // NOLINTNEXTLINE(*-non-const-parameter): the kernel writes through it
  void restride(const double *from, const Axes &from_strides, double *to, const Axes &to_strides,
                cl_long real_length, cl_command_queue queue) const {
    launch("restride", n_[0] * n_[1] * n_[2], n_[3],
           {from, from_strides, to, to_strides, Axes{n_[0], n_[1], n_[2], width_}, real_length},
           queue);
  }

  Axes n_;
  int64_t width_;  // doubles in an element
  int64_t doubles_;
  Axes given_{};
  Axes packed_{};
};

void check_supported(const ferry_fft_desc &desc) {
  if (desc.n[0] == 1 && (desc.kind == FERRY_FFT_REAL || desc.n[1] * desc.n[2] == 1)) {
    throw Failure(FERRY_UNSUPPORTED, "VkFFT is not given a first axis of one point");
  }
  // VkFFT does an odd real line only in local memory, where Bluestein may pad it fourfold.
  const auto local_bytes =
      info<cl_ulong>(clGetDeviceInfo, current_device().id(), CL_DEVICE_LOCAL_MEM_SIZE);
  if (desc.kind == FERRY_FFT_REAL && desc.n[0] % 2 == 1 &&
      static_cast<cl_ulong>(desc.n[0]) > std::bit_floor(local_bytes) / 64) {
    throw Failure(FERRY_UNSUPPORTED, "VkFFT has no real transform of so long an odd length");
  }
}

class Fft final : public toolkit::Transform {
 public:
  explicit Fft(const ferry_fft_desc &desc) : desc_(desc) {
    check_supported(desc);
    std::ranges::copy_if(desc.n, axes_.begin(), [](int64_t n) { return n > 1; });
  }

  void run(toolkit::Direction direction, const ferry_work &work) const override {
    check_reach(work.input);
    check_reach(work.output);
    const bool forward = direction == toolkit::Direction::forward;
    const bool real = desc_.kind == FERRY_FFT_REAL;
    const auto &n = desc_.n;
    const Layout signal({n[0], n[1], n[2], work.count}, real ? 1 : 2, desc_.signal_stride,
                        forward ? work.input_distance : work.output_distance);
    const Layout spectrum({real ? (n[0] / 2) + 1 : n[0], n[1], n[2], work.count}, 2,
                          desc_.spectrum_stride,
                          forward ? work.output_distance : work.input_distance);
    const Layout &input = forward ? signal : spectrum;
    const Layout &output = forward ? spectrum : signal;
    const auto *const from = static_cast<const double *>(work.input);
    auto *const to = static_cast<double *>(work.output);
    cl_command_queue queue = current_device().queue(work.stream);

    // Complex-to-real destroys its input, so it always gets a copy.
    const bool to_real = real && !forward;
    std::optional<toolkit::PoolScratch<double>> before;
    std::optional<toolkit::PoolScratch<double>> after;
    if (to_real || from == to || !input.is_packed(from)) {
      before.emplace(services(), input.doubles(), FERRY_MEMORY_DEVICE, work.stream);
      input.pack(from, before->data(), to_real ? n[0] : 0, queue);
    }
    if (!output.is_packed(to)) {
      after.emplace(services(), output.doubles(), FERRY_MEMORY_DEVICE, work.stream);
    }
    run_cached_fft({.n = axes_,
                    .batch = static_cast<uint64_t>(work.count),
                    .real = real,
                    .direction = direction},
                   before ? before->data() : from, after ? after->data() : to, queue);
    if (after) output.unpack(after->data(), to, queue);
  }

 private:
  ferry_fft_desc desc_;
  std::array<uint64_t, 3> axes_{1, 1, 1};
};

}  // namespace

constinit const ferry_fft_group fft_group = group_of<ferry_fft_group, Fft>();

}  // namespace ferry::opencl
