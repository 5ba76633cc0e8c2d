// All the tables of one plan, in one block of device memory that takes one copy to fill.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/life.hpp"

namespace ferry::gpu {

class DeviceTables {
 public:
  template <class T>
  struct Table {
    // Valid after `upload`.
    [[nodiscard]] const T *get() const {
      return reinterpret_cast<const T *>(owner->block_ + offset);
    }

    const DeviceTables *owner = nullptr;
    size_t offset = 0;
  };

  DeviceTables() = default;
  ~DeviceTables();
  DeviceTables(const DeviceTables &) = delete;
  DeviceTables &operator=(const DeviceTables &) = delete;

  template <class T>
  Table<T> add(const std::vector<T> &values) {
    return {this, append(std::as_bytes(std::span(values)))};
  }

  // Comes once, after the last `add`. The tables may then be used on any stream.
  void upload();

 private:
  size_t append(std::span<const std::byte> bytes);

  std::vector<std::byte> image_;
  std::byte *block_ = nullptr;
  std::optional<Life> life_;
};

// Destroys the streams that uploads share.
void drop_upload_streams() noexcept;

}  // namespace ferry::gpu
