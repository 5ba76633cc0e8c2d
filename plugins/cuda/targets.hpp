// Whether the driver can load the plugin's kernels on a card. It calls nothing of CUDA's.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>

namespace ferry::gpu::vendor {

// Architectures are numbers such as 90, and versions such as 13000. Machine code serves later cards
// of its own major number. Any other card needs the oldest target's PTX, which only a driver as new
// as the toolkit can compile. The result is empty, or else the cause and the remedy.
inline std::string why_no_code(int card, std::span<const int> targets, int driver, int toolkit) {
  const int oldest = std::ranges::min(targets);
  if (card < oldest)
    return fmt::format("the plugin has code from sm_{} on (hide it with CUDA_VISIBLE_DEVICES)",
                       oldest);
  const bool has_machine_code = std::ranges::any_of(
      targets, [&](int target) { return target / 10 == card / 10 && target <= card; });
  if (has_machine_code || driver >= toolkit) return {};
  return fmt::format(
      "the plugin has no machine code for it, and a driver for CUDA {}.{} cannot compile the PTX "
      "of {}.{} (update the driver, or rebuild with -Dnvidia_targets=sm_{})",
      driver / 1000, driver % 1000 / 10, toolkit / 1000, toolkit % 1000 / 10, card);
}

}  // namespace ferry::gpu::vendor
