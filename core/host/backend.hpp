// The default backend: a unified-memory device whose entries are all synchronous.
#pragma once

#include <array>
#include <string_view>

#include "ferry/partial.h"
#include "ferry/plugin.h"

namespace ferry::host {

// The values of FERRY_SIMD, widest first.
inline constexpr std::array<std::string_view, 5> instruction_sets{"avx512", "avx2", "sse4", "neon",
                                                                  "scalar"};

// The transforms of ferry/partial.h, which only the host does whole. Its entries are like those of
// a plugin's groups.
struct PartialGroup {
  void *context;
  ferry_status (*create)(void *context, const ferry_partial_desc *desc, void **plan);
  ferry_run_entry forward;
  ferry_run_entry backward;
  ferry_destroy_entry destroy;
};

// Call once, before any entry. `threads` 0 follows OpenMP. The kernels used are the widest that the
// CPU has, from `widest` down; empty sets no bound.
void configure(const ferry_services &services, int32_t threads, std::string_view widest);

const ferry_table &table();
const ferry_capabilities &capabilities();
const PartialGroup &partial_group();

std::string_view instruction_set();
int most_threads();

}  // namespace ferry::host
