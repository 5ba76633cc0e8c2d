// The default backend: a unified-memory device whose entries are all synchronous.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "ferry/plugin.h"

namespace ferry::host {

// The values of FERRY_SIMD, widest first.
inline constexpr std::array<std::string_view, 5> instruction_sets{"avx512", "avx2", "sse4", "neon",
                                                                  "scalar"};

// What is known of the cores that this process may use.
struct Threads {
  int32_t limit = 0;                  // FERRY_THREADS, or 0
  std::optional<int32_t> ranks = 1;   // that share the node, if that is known
  std::optional<int32_t> cores = {};  // that the launcher has set aside for this rank
};

// Call once, before any entry. The kernels used are the widest that the
// CPU has, from `widest` down; empty sets no bound.
void configure(const ferry_services &services, const Threads &threads, std::string_view widest);

const ferry_table &table();

std::string_view instruction_set();
int most_threads();

}  // namespace ferry::host
