// FFTs with any strides. VkFFT sees only packed arrays that are aligned as a whole complex
// value. Others cost a copy.
#include <algorithm>
#include <optional>

#include "opencl/kernels.hpp"
#include "opencl/memory.hpp"
#include "opencl/plan_cache.hpp"
#include "opencl/transforms.hpp"

namespace ferry::opencl {
namespace {

// A batch of signals or of spectra.
class Layout {
 public:
  Layout(const Axes &n, int64_t width, Precision precision, const int64_t *strides,
         int64_t distance)
      : n_(n), width_(width), real_bytes_(real_bytes(precision)), reals_(width) {
    for (size_t axis = 0; axis < n.size(); ++axis) {
      packed_[axis] = reals_;
      // The stride of a single point is never used, and so was never checked.
      given_[axis] = n[axis] == 1 ? reals_ : width * (axis < 3 ? strides[axis] : distance);
      reals_ *= n[axis];
    }
  }

  [[nodiscard]] size_t bytes() const { return reals_ * real_bytes_; }

  [[nodiscard]] bool is_packed(const void *array) const {
    return given_ == packed_ && reinterpret_cast<uintptr_t>(array) % (2 * real_bytes_) == 0;
  }

  // With `real_length` set, the copy is made Hermitian.
  void pack(const void *from, void *to, cl_long real_length, const Launcher &launch) const {
    restride(from, given_, to, packed_, real_length, launch);
  }

  void unpack(const void *from, void *to, const Launcher &launch) const {
    restride(from, packed_, to, given_, 0, launch);
  }

 private:
  void restride(const void *from, const Axes &from_strides, void *to, const Axes &to_strides,
                cl_long real_length, const Launcher &launch) const {
    launch("restride", n_[0] * n_[1] * n_[2], n_[3],
           {from, from_strides, to, to_strides, Axes{n_[0], n_[1], n_[2], width_}, real_length});
  }

  Axes n_;
  int64_t width_;  // reals in an element
  size_t real_bytes_;
  int64_t reals_;
  Axes given_{};
  Axes packed_{};
};

// VkFFT is not told of axes that have one point.
FftShape shape_of(const ferry_fft_desc &desc) {
  const bool real = desc.kind == FERRY_FFT_REAL;
  if (desc.n[0] == 1 && (real || desc.n[1] * desc.n[2] == 1)) {
    throw Failure(FERRY_UNSUPPORTED, "VkFFT is not given a first axis of one point");
  }
  FftShape shape{.n = {1, 1, 1},
                 .batch = 1,
                 .real = real,
                 .precision = precision_of(desc),
                 .direction = toolkit::Direction::forward};
  std::ranges::copy_if(desc.n, shape.n.begin(), [](int64_t n) { return n > 1; });
  return shape;
}

class Fft final : public toolkit::Transform {
 public:
  explicit Fft(const ferry_fft_desc &desc) : desc_(desc), shape_(shape_of(desc)) {
    check_supported(current_device().id(), shape_);
  }

  void run(toolkit::Direction direction, const ferry_work &work) const override {
    check_reach(work.input);
    check_reach(work.output);
    const bool forward = direction == toolkit::Direction::forward;
    const bool real = shape_.real;
    const auto &n = desc_.n;
    const Layout signal({n[0], n[1], n[2], work.count}, real ? 1 : 2, shape_.precision,
                        desc_.signal_stride, forward ? work.input_distance : work.output_distance);
    const Layout spectrum({real ? (n[0] / 2) + 1 : n[0], n[1], n[2], work.count}, 2,
                          shape_.precision, desc_.spectrum_stride,
                          forward ? work.output_distance : work.input_distance);
    const Layout &input = forward ? signal : spectrum;
    const Layout &output = forward ? spectrum : signal;
    const void *const from = work.input;
    void *const to = work.output;
    cl_command_queue queue = current_device().queue(work.stream);
    const Launcher launch(shape_.precision, queue);

    // Complex-to-real destroys its input, so it always gets a copy.
    const bool to_real = real && !forward;
    std::optional<toolkit::PoolScratch<std::byte>> before;
    std::optional<toolkit::PoolScratch<std::byte>> after;
    if (to_real || from == to || !input.is_packed(from)) {
      before.emplace(services(), input.bytes(), FERRY_MEMORY_DEVICE, work.stream);
      input.pack(from, before->data(), to_real ? n[0] : 0, launch);
    }
    if (!output.is_packed(to)) {
      after.emplace(services(), output.bytes(), FERRY_MEMORY_DEVICE, work.stream);
    }
    FftShape shape = shape_;
    shape.batch = work.count;
    shape.direction = direction;
    run_cached_fft(shape, before ? before->data() : from, after ? after->data() : to, queue);
    if (after) output.unpack(after->data(), to, launch);
  }

 private:
  ferry_fft_desc desc_;
  FftShape shape_;
};

}  // namespace

constinit const ferry_fft_group fft_group = group_of<ferry_fft_group, Fft>();

}  // namespace ferry::opencl
