// A failure on this rank, kept until the other ranks can be told.
#pragma once

#include <array>
#include <cstdio>
#include <ferry/ferry.hpp>
#include <new>

#include "toolkit/entry.hpp"

namespace ferry::mpi {

// Plain data, so that recording and sending it need no memory.
struct Fault {
  ferry_status status = FERRY_SUCCESS;
  std::array<char, 1020> text{};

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

}  // namespace ferry::mpi
