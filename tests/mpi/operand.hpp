// An argument of a call on a plan with options: in either precision and any kind of memory, with
// NaN in its padding and between its fields.
#pragma once

#include <cstring>

#include "mpi/world.hpp"
#include "support/array.hpp"

namespace ferry::test {

class Operand {
 public:
  // `values` holds the elements at `positions`, and the array has `size` elements in all.
  Operand(const Problem &p, Positions positions, int64_t size, bool real, ferry_memtype type,
          const Values &values)
      : positions_(std::move(positions)),
        width_(real ? 1 : 2),
        real_bytes_(p.single() ? sizeof(float) : sizeof(double)),
        image_(size * width_ * real_bytes_, std::byte{0xff}),
        memory_(image_.size(), type) {
    REQUIRE(values.size() == positions_.size());
    for (size_t i = 0; i < width_ * values.size(); ++i) {
      const double wide = i % width_ == 0 ? values[i / width_].real() : values[i / width_].imag();
      const auto narrow = static_cast<float>(wide);
      std::memcpy(&image_[offset(i)], p.single() ? static_cast<const void *>(&narrow) : &wide,
                  real_bytes_);
    }
    copy(image_, memory_);
  }

  // The values leave the array, and come back with work that is queued on a stream.
  void withhold() {
    late_ = Buffer<std::byte>(image_.size(), FERRY_MEMORY_DEVICE);
    copy(memory_, late_);
    check(ferry_memset(memory_.data(), 0xff, image_.size(), nullptr));
  }
  void deliver(ferry_stream *stream) {
    check(ferry_memcpy(memory_.data(), late_.data(), image_.size(), stream));
    if (!delivery_) delivery_.reset(memory_.data());
  }

  // An empty array is null.
  [[nodiscard]] void *data() { return positions_.empty() ? nullptr : memory_.data(); }

  // Requires that nothing but the elements has changed.
  [[nodiscard]] Values read() const {
    std::vector<std::byte> now = download();
    Values values(positions_.size());
    for (size_t i = 0; i < width_ * values.size(); ++i) {
      double wide = 0;
      float narrow = 0;
      std::memcpy(real_bytes_ == sizeof narrow ? static_cast<void *>(&narrow) : &wide,
                  &now[offset(i)], real_bytes_);
      values[i / width_] += (wide + narrow) * (i % width_ == 0 ? Complex(1) : Complex(0, 1));
      std::memcpy(&now[offset(i)], &image_[offset(i)], real_bytes_);
    }
    const bool only_elements_changed = now == image_;
    CHECK(only_elements_changed);
    return values;
  }

  [[nodiscard]] bool is_unchanged() const { return download() == image_; }

 private:
  [[nodiscard]] size_t offset(size_t real) const {
    return ((positions_[real / width_] * width_) + (real % width_)) * real_bytes_;
  }

  [[nodiscard]] std::vector<std::byte> download() const {
    std::vector<std::byte> now(image_.size());
    copy(memory_, now);
    return now;
  }

  Positions positions_;
  size_t width_;
  size_t real_bytes_;
  std::vector<std::byte> image_;
  Buffer<std::byte> memory_;
  Buffer<std::byte> late_{0};
  // A call need not wait for an array that it was not given, so the array waits before it goes.
  struct Wait {
    void operator()(void * /*array*/) const { ferry_device_synchronize(); }
  };
  std::unique_ptr<void, Wait> delivery_;
};

}  // namespace ferry::test
