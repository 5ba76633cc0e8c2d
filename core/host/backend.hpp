// The default backend: a unified-memory device whose entries are all synchronous.
#pragma once

#include <array>
#include <string_view>

#include "ferry/plugin.h"

namespace ferry::host {

// The values of FERRY_SIMD, widest first.
inline constexpr std::array<std::string_view, 5> instruction_sets{"avx512", "avx2", "sse4", "neon",
                                                                  "scalar"};

// Call once, before any entry. `threads` 0 follows OpenMP. The kernels used are the widest that the
// CPU has, from `widest` down; empty sets no bound.
void configure(const ferry_services &services, int32_t threads, std::string_view widest);

const ferry_table &table();

std::string_view instruction_set();
int most_threads();

}  // namespace ferry::host
