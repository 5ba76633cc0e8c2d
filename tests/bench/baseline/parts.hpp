// What the recipes are made of: arrays and an FFT, straight on the vendor layer.
#pragma once

#include <algorithm>
#include <vector>

#include "gpu/context.hpp"

namespace ferry::bench {

namespace vendor = gpu::vendor;

inline void start_vendor(int32_t device) {
  vendor::probe();
  if (vendor::why_no_fft() != nullptr) throw std::runtime_error(vendor::why_no_fft());
  vendor::select_device(device);
}

template <class T, ferry_memtype type = FERRY_MEMORY_DEVICE>
class Block {
 public:
  explicit Block(int64_t size)
      : bytes_(size * sizeof(T)), block_(vendor::allocate(bytes_ + 1, type)) {}
  ~Block() {
    gpu::clean_up([&] { vendor::release(block_, type); });
  }
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;

  [[nodiscard]] T *data() const { return static_cast<T *>(block_); }
  [[nodiscard]] double *doubles() const { return static_cast<double *>(block_); }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  size_t bytes_;
  void *block_;
};

template <class T>
struct Mirrored {
  explicit Mirrored(int64_t size) : device(size), host(size) {}
  explicit Mirrored(const std::vector<T> &values) : Mirrored(std::ssize(values)) {
    std::ranges::copy(values, host.data());
    upload();
    vendor::synchronize_stream(nullptr);
  }

  void upload() const { vendor::copy(device.data(), host.data(), host.bytes(), nullptr); }
  void download() const { vendor::copy(host.data(), device.data(), host.bytes(), nullptr); }
  [[nodiscard]] T *side(bool pinned) const { return pinned ? host.data() : device.data(); }

  Block<T> device;
  Block<T, FERRY_MEMORY_PINNED> host;
};

class Fft {
 public:
  explicit Fft(const vendor::FftShape &shape)
      : shape_(shape), plan_(vendor::create_fft(shape, work_bytes_)), work_(work_bytes_) {}

  void run(bool forward, const double *from, double *to) const {
    vendor::run_fft(plan_.get(), shape_, forward, from, to, work_.data(), nullptr);
  }

 private:
  struct Destroy {
    void operator()(void *plan) const {
      gpu::clean_up([&] { vendor::destroy_fft(plan); });
    }
  };

  vendor::FftShape shape_;
  size_t work_bytes_ = 0;
  std::unique_ptr<void, Destroy> plan_;
  Block<char> work_;
};

}  // namespace ferry::bench
