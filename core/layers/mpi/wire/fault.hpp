// A failure on this rank, kept until the other ranks can be told.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <ferry/ferry.hpp>
#include <new>

#include "toolkit/entry.hpp"
#include "toolkit/fixed_text.hpp"

namespace ferry::mpi {

// Plain data, so that recording and sending it need no memory.
struct Fault {
  // Whose it is. The ranks report an `echo` only if none has anything else to tell.
  enum Origin : uint8_t { echo, this_rank, every_rank };

  ferry_status status = FERRY_SUCCESS;
  Origin origin = this_rank;
  std::array<char, 1019> text{};

  // Does nothing after a failure.
  template <class Body>
  void attempt(const Body &body) noexcept {
    if (status != FERRY_SUCCESS) return;
    try {
      body();
    } catch (const Error &error) {
      record(error.status(), error.what());
    } catch (const toolkit::Failure &failure) {
      record(failure.status(), failure.what());
    } catch (const std::bad_alloc &) {
      record(FERRY_OUT_OF_MEMORY, "out of host memory. Free some, or use more nodes.");
    } catch (const std::exception &error) {
      record(FERRY_FAILURE, error.what());
    }
  }

  void record(ferry_status failure, const char *message) noexcept {
    status = failure;
    std::snprintf(text.data(), text.size(), "%s", message);
  }
};

// What every rank throws once they have agreed to fail. Making one takes no memory, so a rank that
// has none left still returns the others' status.
class AgreedFailure : public toolkit::Failure {
 public:
  template <class... Args>
  AgreedFailure(ferry_status status, fmt::format_string<Args...> format, Args &&...args)
      : Failure(status) {
    toolkit::format_into(text_, format, std::forward<Args>(args)...);
  }
  [[nodiscard]] const char *what() const noexcept override { return text_.data(); }

 private:
  std::array<char, 1000> text_{};
};

}  // namespace ferry::mpi
