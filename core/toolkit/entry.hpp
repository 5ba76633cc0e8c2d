// A backend's C boundary: exceptions inside, and a status with its text outside.
#pragma once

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

template <class Body>
ferry_status answer(const ferry_services &services, const Body &body) noexcept {
  try {
    body();
    return FERRY_SUCCESS;
  } catch (const Failure &failure) {
    const bool has_text = *failure.what() != '\0';
    return has_text ? services.fail(failure.status(), failure.what()) : failure.status();
  } catch (const std::bad_alloc &) {
    return services.fail(FERRY_OUT_OF_MEMORY,
                         "no host memory for the plan's tables. Free some, or use more nodes.");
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
