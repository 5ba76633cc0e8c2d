// ferry's own kernel: one block runs a program's phases on its tile. program.hpp gives the layouts.
#pragma once

#include "gpu/own/pass.hpp"
#include "gpu/own/point_phases.hpp"

namespace ferry::gpu::own {

// The bands of one tile are neighbouring blocks, so that they meet a shared potential in the cache.
template <class Real, int most_radix, class Block>
FERRY_KERNEL void run_block(const ProgramFor<Real, most_radix> &program, Block &block) {
  const int32_t first_line = block.index / program.blocks_per_tile * program.tile.value;
  const int32_t rest = program.line_count - first_line;
  const int32_t lines = rest < program.tile.value ? rest : program.tile.value;
  for (int32_t turn = 0; turn < program.bands_per_block; ++turn) {
    const Tile<Real, Block> tile{program, block, first_line, lines,
                                 (block.index % program.blocks_per_tile) + turn};
    for (int32_t p = 0; p < program.phase_count; ++p) {
      const Phase &phase = program.phases[p];
      if (phase.kind == PhaseKind::load_sums && turn > 0) continue;
      if (phase.kind == PhaseKind::store_sums && turn + 1 < program.bands_per_block) continue;
      phase.kind == PhaseKind::butterflies ? run_pass<most_radix>(tile, phase)
                                           : run_points(tile, phase);
    }
  }
}

}  // namespace ferry::gpu::own
