// The entry points of ferry/pool.h.
#include <cstdio>
#include <vector>

#include "memory/location.hpp"
#include "memory/pool.hpp"
#include "runtime/error.hpp"
#include "toolkit/struct_size.hpp"

using namespace ferry::core;

ferry_status ferry_pool_stats_get(ferry_memtype type, ferry_pool_stats *stats) {
  return guarded(__func__, [&] {
    check_memtype(type);
    ferry::toolkit::write_output(pool::stats(type), stats, "stats");
  });
}

ferry_status ferry_pool_print(void (*print)(void *, const char *), void *context) {
  return guarded(__func__, [&] {
    if (print == nullptr) print = [](void *, const char *line) { std::puts(line); };
    const auto mib = [](uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); };
    std::vector<std::string> lines{fmt::format("{:<8}{:>14}{:>14}{:>14}{:>14}", "memory",
                                               "held MiB", "in use MiB", "peak MiB",
                                               "allocations")};
    for (ferry_memtype type = 0; type < std::ssize(memtype_names); ++type) {
      const ferry_pool_stats stats = pool::stats(type);
      lines.push_back(fmt::format("{:<8}{:>14.2f}{:>14.2f}{:>14.2f}{:>14}", memtype_names[type],
                                  mib(stats.held), mib(stats.in_use), mib(stats.peak),
                                  stats.allocations));
    }
    for (const std::string &line : lines) print(context, line.c_str());
  });
}

ferry_status ferry_pool_trim() {
  return guarded(__func__, pool::trim);
}
