// A backend's C boundary: exceptions inside, and a status with its text outside.
#pragma once

#include <array>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

#include "ferry/plugin.h"

namespace ferry::toolkit {

// With an empty message, a service has already set the text.
class Failure : public std::runtime_error {
 public:
  explicit Failure(ferry_status status, const std::string &message = {})
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] ferry_status status() const { return status_; }

 private:
  ferry_status status_;
};

// The failure that stands for std::bad_alloc. Making one takes no memory.
class NoHostMemory : public Failure {
 public:
  NoHostMemory() : Failure(FERRY_OUT_OF_MEMORY) {}
  [[nodiscard]] const char *what() const noexcept override {
    return "out of host memory. Free some, or use less.";
  }
};

// For code that must handle every lack of memory alike.
template <class Body>
void with_failures_only(const Body &body) {
  try {
    body();
  } catch (const std::bad_alloc &) {
    throw NoHostMemory();
  }
}

// A failure whose text is its cause's and then some words. Making one takes no memory either.
class Amended : public Failure {
 public:
  Amended(ferry_status status, const Failure &cause, const char *words) : Failure(status) {
    std::snprintf(text_.data(), text_.size(), "%.800s %s", cause.what(), words);
  }
  [[nodiscard]] const char *what() const noexcept override { return text_.data(); }

 private:
  std::array<char, 900> text_{};
};

template <class Body>
ferry_status answer(const ferry_services &services, const Body &body) noexcept {
  try {
    with_failures_only(body);
    return FERRY_SUCCESS;
  } catch (const Failure &failure) {
    const bool has_text = *failure.what() != '\0';
    return has_text ? services.fail(failure.status(), failure.what()) : failure.status();
  } catch (const std::exception &error) {
    return services.fail(FERRY_FAILURE, error.what());
  }
}

// Values from the core's pool, for work on one stream.
template <class T>
class PoolScratch {
 public:
  PoolScratch(const ferry_services &services, size_t values, ferry_memtype type, void *stream)
      : services_(services), stream_(stream) {
    const ferry_status status = services.scratch_acquire(values * sizeof(T), type, stream, &block_);
    if (status != FERRY_SUCCESS) throw Failure(status);
  }
  ~PoolScratch() { services_.scratch_release(block_, stream_); }
  PoolScratch(const PoolScratch &) = delete;
  PoolScratch &operator=(const PoolScratch &) = delete;

  [[nodiscard]] T *data() const { return static_cast<T *>(block_); }

 private:
  const ferry_services &services_;
  void *stream_;
  void *block_ = nullptr;
};

}  // namespace ferry::toolkit
