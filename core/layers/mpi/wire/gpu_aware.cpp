#include "layers/mpi/wire/gpu_aware.hpp"

#include <dlfcn.h>
#include <mpi.h>

#include <array>

#include "toolkit/variables.hpp"

namespace ferry::mpi {
namespace {

// MPIX_GPU_SUPPORT_CUDA and MPIX_GPU_SUPPORT_HIP, which only MPICH's own headers define.
constexpr int mpich_cuda = 0;
constexpr int mpich_hip = 2;

// Only this general query is safe: in MPICH 3.4 the one for CUDA fails an assertion, and Cray's
// MPICH has none for HIP. Cray's also takes device memory only when its own variable is set.
bool mpich_reads(const MpiLibrary &mpi, bool is_cuda) {
  const bool is_cray = mpi.version.find("CRAY MPICH") != std::string::npos;
  if (is_cray && toolkit::variable("MPICH_GPU_SUPPORT_ENABLED") != "1") return false;
  const auto query = reinterpret_cast<int (*)(int, int *)>(mpi.find("MPIX_GPU_query_support"));
  int answer = 0;
  return query != nullptr && query(is_cuda ? mpich_cuda : mpich_hip, &answer) == MPI_SUCCESS &&
         answer != 0;
}

}  // namespace

MpiLibrary running_mpi() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING + 1> version{};
  int length = 0;
  MPI_Get_library_version(version.data(), &length);
  return {version.data(), [](const char *name) { return dlsym(RTLD_DEFAULT, name); }};
}

// Open MPI is never asked. It says which components it has, and nothing of whether its transport,
// such as UCX, can read a device.
bool reads_device_memory(const MpiLibrary &mpi, std::string_view api) {
  if (api != "cuda" && api != "hip") return false;
  return mpich_reads(mpi, api == "cuda");
}

}  // namespace ferry::mpi
