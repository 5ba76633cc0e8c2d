#include "host/pw/stick_stage.hpp"

namespace ferry::host {

// Wider tiles make fewer queues and longer stretches of each plane, but leave the L1 cache.
constexpr size_t tile_row_bytes = 256;

Tiles::Tiles(size_t lane_count, size_t real_bytes, size_t block_count, size_t nz)
    : blocks(block_count),
      length(nz),
      lanes(lane_count),
      width(tile_row_bytes / (2 * real_bytes * lanes)) {
  // An odd number of elements, so that tiles and their queues fall in different cache sets.
  tiling = {.tiles = (blocks + width - 1) / width,
            .cells = width * nz * lanes,
            .stride = ((width * nz) | 1U) * lanes};
}

}  // namespace ferry::host
