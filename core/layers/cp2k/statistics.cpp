// The pool's figures in CP2K's two rows.
#include <dlfcn.h>
#include <ferry/cp2k.h>

#include <optional>

#include "toolkit/drop_in.hpp"

using namespace ferry::drop_in;

namespace {

// Nothing if `get` fails.
template <class Get>
std::optional<offload_mempool_stats_t> collect(const Get &get) {
  std::array<ferry_pool_stats, 4> by_type{};
  for (const ferry_memtype type :
       {FERRY_MEMORY_PINNED, FERRY_MEMORY_DEVICE, FERRY_MEMORY_UNIFIED}) {
    by_type[type].struct_size = sizeof(ferry_pool_stats);
    if (get(type, &by_type[type]) != FERRY_SUCCESS) return std::nullopt;
  }
  const auto &[pageable, pinned, device, unified] = by_type;
  return offload_mempool_stats_t{.host_size = pinned.held + unified.held,
                                 .device_size = device.held,
                                 .host_used = pinned.in_use + unified.in_use,
                                 .device_used = device.in_use,
                                 .host_peak = pinned.peak + unified.peak,
                                 .device_peak = device.peak,
                                 .host_mallocs = pinned.allocations + unified.allocations,
                                 .device_mallocs = device.allocations};
}

offload_mempool_stats_t of_this_rank() {
  if (const auto stats = collect(ferry_pool_stats_get)) return *stats;
  throw ferry::Error(FERRY_FAILURE, ferry_last_error());
}

// This library links no MPI, since the caller's may be any.
std::optional<offload_mempool_stats_t> most_over_ranks(int32_t comm) {
  using Reduce = ferry_status (*)(ferry_memtype, int32_t, ferry_pool_stats *, ferry_pool_stats *);
  const auto reduce = reinterpret_cast<Reduce>(dlsym(RTLD_DEFAULT, "ferry_mpi_pool_stats_get_f"));
  if (reduce == nullptr) return std::nullopt;
  return collect([&](ferry_memtype type, ferry_pool_stats *most) {
    return reduce(type, comm, most, nullptr);
  });
}

std::string row(const char *name, uint64_t allocations, uint64_t used, uint64_t size) {
  const auto mib = [](uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); };
  return fmt::format(" {:<31}{:>15}{:>16.1f}{:>16.1f}\n", name, allocations, mib(used), mib(size));
}

}  // namespace

void offload_mempool_stats_get(offload_mempool_stats_t *stats) {
  or_abort(__func__, [&] { require(stats, "stats") = of_this_rank(); });
}

void offload_mempool_stats_print(int fortran_comm, void (*print)(const char *, int, int),
                                 int unit) {
  or_abort(__func__, [&] {
    require(print, "print");
    const auto most = most_over_ranks(fortran_comm);
    const offload_mempool_stats_t stats = most ? *most : of_this_rank();
    for (const std::string &line :
         {fmt::format(" {:<31}{:>15}{:>16}{:>16}\n",
                      most ? "ferry pool, maxima over ranks" : "ferry pool, this rank only",
                      "Allocations", "Used [MiB]", "Size [MiB]"),
          row("Device", stats.device_mallocs, stats.device_used, stats.device_size),
          row("Host", stats.host_mallocs, stats.host_used, stats.host_size)}) {
      print(line.c_str(), static_cast<int>(line.size()), unit);
    }
  });
}
