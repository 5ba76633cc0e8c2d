// What ferry concludes about each family of MPI, from stand-ins that answer as their sources do.
#include "layers/mpi/wire/gpu_aware.hpp"

#include <mpi.h>

#include <cstdlib>
#include <map>

#include "support/catch.hpp"

using ferry::mpi::MpiLibrary;
using ferry::mpi::reads_device_memory;

namespace {

int yes() {
  return 1;
}

int no() {
  return 0;
}

int fails_an_assertion() {
  FAIL("this query ends a real job");
  return 1;
}

// MPIX_GPU_query_support, in a library built for one type of GPU that knows types up to `last`.
template <int built_for, int last = 2>
int query(int type, int *answer) {
  *answer = type > last || type == built_for ? 1 : 0;
  return type > last ? MPI_ERR_ARG : MPI_SUCCESS;
}

// The backends whose memory ferry would hand to this library.
std::string taken(const char *version, int (*general)(int, int *),
                  const std::map<std::string, int (*)()> &particular) {
  const auto find = [&](const std::string &name) -> void * {
    if (name == "MPIX_GPU_query_support") return reinterpret_cast<void *>(general);
    return particular.contains(name) ? reinterpret_cast<void *>(particular.at(name)) : nullptr;
  };
  std::string apis;
  for (const char *api : {"cuda", "hip", "opencl", "host"}) {
    if (reads_device_memory(MpiLibrary{version, find}, api)) apis += api;
  }
  return apis;
}

constexpr const char *cuda = "MPIX_Query_cuda_support";
constexpr const char *rocm = "MPIX_Query_rocm_support";

}  // namespace

TEST_CASE("MPICH is asked only through its general query", "[.aware]") {
  CHECK(taken("MPICH Version:\t3.4.3\n", query<0, 1>, {{cuda, fails_an_assertion}}) == "cuda");
  CHECK(taken("MPICH Version:\t3.4.3\n", query<-1, 1>, {{cuda, fails_an_assertion}}).empty());
  CHECK(taken("MPICH Version:\t4.1.2\n", query<2>, {{cuda, no}}) == "hip");
  CHECK(taken("MPICH Version:\t4.1.2\n", query<1>, {{cuda, no}}).empty());
}

TEST_CASE("Cray's MPICH takes HIP memory, once that is switched on", "[.aware]") {
  const char *version = "MPI VERSION    : CRAY MPICH version 8.1.28.29 (ANL base 3.4a2)\n";
  unsetenv("MPICH_GPU_SUPPORT_ENABLED");
  CHECK(taken(version, query<2>, {{cuda, fails_an_assertion}}).empty());
  setenv("MPICH_GPU_SUPPORT_ENABLED", "1", 1);
  CHECK(taken(version, query<2>, {{cuda, fails_an_assertion}}) == "hip");
}

TEST_CASE("Open MPI's yes says nothing of its transport, nor does an unknown library's",
          "[.aware]") {
  CHECK(taken("Open MPI v4.1.4, package: Debian OpenMPI", nullptr, {{cuda, yes}}).empty());
  CHECK(taken("Open MPI v5.0.2, package: Open MPI", nullptr, {{cuda, yes}, {rocm, yes}}).empty());
  CHECK(taken("Another MPI 7.0", nullptr, {{cuda, yes}, {rocm, yes}}).empty());
}

TEST_CASE("the running library gives its version and its functions", "[.aware]") {
  const MpiLibrary mpi = ferry::mpi::running_mpi();
  CHECK(mpi.version.find("MPI") != std::string::npos);
  CHECK(mpi.find("MPI_Init") != nullptr);
  CHECK(mpi.find("MPIX_Nonesuch") == nullptr);
}
