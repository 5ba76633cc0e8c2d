// Whether MPI can read a GPU's memory. A wrong yes is a crash, and a wrong no only costs a copy
// through the host, so any doubt counts as no.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ferry::mpi {

// An MPI library, as far as this question goes.
struct MpiLibrary {
  std::string version;                           // from MPI_Get_library_version
  std::function<void *(const char *name)> find;  // a function's address, or null
};

MpiLibrary running_mpi();

// `api` is what ferry_device_api gives.
bool reads_device_memory(const MpiLibrary &mpi, std::string_view api);

}  // namespace ferry::mpi
