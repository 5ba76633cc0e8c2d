// Calling MPI.
#pragma once

#include <mpi.h>

#include <array>

#include "toolkit/refusal.hpp"

namespace ferry::mpi {

inline void check_mpi(int code, const char *call) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  toolkit::fail(FERRY_FAILURE, "{} failed: {}", call, text.data());
}

// Between MPI_Init and MPI_Finalize.
inline bool is_running() {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

inline void require_running() {
  if (!is_running())
    toolkit::refuse("MPI is not running. Call this between MPI_Init and MPI_Finalize.");
}

}  // namespace ferry::mpi
