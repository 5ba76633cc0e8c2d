#include "layers/mpi/plan/processor.hpp"

#include <fmt/format.h>

#include <ferry/ferry.hpp>
#include <fstream>

#include "layers/mpi/wire/checksum.hpp"
#include "toolkit/variables.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace ferry::mpi {
namespace {

// The lines that name the first processor, on x86, Arm and POWER.
int64_t read_model() {
  std::ifstream file("/proc/cpuinfo");
  int64_t sum = 1;
  for (std::string line; std::getline(file, line) && !line.empty();) {
    for (const char *key : {"model", "cpu family", "CPU implementer", "CPU part", "cpu\t"}) {
      if (line.starts_with(key)) sum = checksum(std::span(line), sum);
    }
  }
  return sum;
}

}  // namespace

int64_t host_threads() {
#ifdef _OPENMP
  return toolkit::to_integer(toolkit::read_text("FERRY_THREADS")).value_or(omp_get_max_threads());
#else
  return 1;
#endif
}

// A card that cannot be described leaves its work to the host.
int64_t kind_of_rank(bool is_on_device) {
  static const int64_t model = read_model();
  std::string facts = fmt::format("{} {} {}", host_threads(), toolkit::read_text("FERRY_THREADS"),
                                  toolkit::variable("OMP_NUM_THREADS"));
  auto info = detail::describe<ferry_device_info>([](auto &) {});
  if (is_on_device && ferry_device_describe(&info) == FERRY_SUCCESS)
    facts += fmt::format(" {} {}", backend_name(), +info.name);
  facts += toolkit::read_text("FERRY_SIMD");
  return checksum(std::span(facts), model);
}

}  // namespace ferry::mpi
