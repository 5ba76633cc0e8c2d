// Blocks of W sticks <-> coefficients: the transform along z, and the selection.
//
// A tile is a few consecutive blocks. While it is in cache it holds interleaved elements as
// [block][l].
#pragma once

#include "host/line_fft.hpp"
#include "host/pw/selection.hpp"

namespace ferry::host {

struct Tiles {
  Tiles(size_t lane_count, size_t real_bytes, size_t block_count, size_t nz);

  // The cell of complex value `value` in element l of a block.
  [[nodiscard]] Selection::Place place(size_t block, size_t l, size_t value, bool conjugate) const {
    return {.tile = block / width,
            .cell = ((((block % width) * length) + l) * lanes) + value,
            .conjugate = conjugate};
  }

  // In reals.
  [[nodiscard]] size_t stride() const { return 2 * tiling.stride; }
  [[nodiscard]] size_t size() const { return tiling.tiles * stride(); }

  size_t blocks;
  size_t length;
  size_t lanes;
  size_t width;  // blocks in a full tile
  Selection::Tiling tiling;
};

template <class Real>
class StickStage {
 public:
  // With `is_in_place`, a tile's blocks lie where its queue does, and each tile prefetches the
  // next.
  StickStage(const Kernels<Real> &kernels, const Tiles &tiles, bool is_in_place,
             Selection selection)
      : tiles_(tiles),
        is_in_place_(is_in_place),
        element_(kernels.element_size()),
        z_(kernels, tiles.length),
        from_tile_(z_.source_offsets(Strided{element_})),
        to_tile_(z_.sink_offsets(Direction::forward, Strided{element_})),
        selection_(std::move(selection)) {}

  [[nodiscard]] const LineFft<Real> &fft() const { return z_; }
  [[nodiscard]] const Selection &selection() const { return selection_; }
  [[nodiscard]] int64_t tiles() const { return static_cast<int64_t>(tiles_.tiling.tiles); }

  // In reals. The queues take Tiles::size().
  [[nodiscard]] size_t work_size() const { return tile_size() + z_.work_size(); }

  // source_of(block) says where a block is. A tile's queue may overwrite its own blocks.
  template <class SourceOf>
  void forward(const Member &member, const SourceOf &source_of, Real *queues,
               const Result<Real> &result, Real *work) const {
    const Share share = member.share(tiles());
    for (int64_t tile = share.begin; tile < share.end; ++tile) {
      forward_tile(tile, source_of, queue_of(tile, queues), work);
    }
    member.barrier();
    selection_.gather(member, queues, result);
  }

  template <class SinkOf>
  void backward(const Member &member, const Real *coefficients, Real scale, Real *queues,
                const SinkOf &sink_of, Real *work) const {
    selection_.scatter(member, coefficients, queues, scale);
    member.barrier();
    const Share share = member.share(tiles());
    for (int64_t tile = share.begin; tile < share.end; ++tile) {
      backward_tile(tile, queue_of(tile, queues), sink_of, work);
    }
  }

  // One tile of the above, between its blocks and its queue.
  template <class SourceOf>
  void forward_tile(size_t tile, const SourceOf &source_of, Real *queue, Real *work) const {
    Upcoming upcoming = tile_after(queue);
    for_each_block(tile, work, [&](size_t block, Real *elements) {
      z_.run(source_of(block), {elements, to_tile_.data(), interleaved}, work + tile_size(),
             upcoming);
    });
    selection_.collect(tile, work, queue);
  }

  template <class SinkOf>
  void backward_tile(size_t tile, const Real *queue, const SinkOf &sink_of, Real *work) const {
    selection_.spread(tile, queue, work);
    Upcoming upcoming = tile_after(queue);
    for_each_block(tile, work, [&](size_t block, const Real *elements) {
      z_.run({elements, from_tile_.data(), interleaved}, sink_of(block), work + tile_size(),
             upcoming);
    });
  }

  [[nodiscard]] Real *queue_of(size_t tile, Real *queues) const {
    return queues + (2 * selection_.queue_start(tile));
  }

 private:
  [[nodiscard]] size_t tile_size() const { return 2 * tiles_.tiling.cells; }

  [[nodiscard]] Upcoming tile_after(const Real *queue) const {
    if (!is_in_place_) return {};
    return Upcoming::spread(queue, tiles_.stride(), tile_size(), tiles_.width * z_.visits());
  }

  template <class Visit>
  void for_each_block(size_t tile, Real *elements, const Visit &visit) const {
    const size_t end = std::min((tile + 1) * tiles_.width, tiles_.blocks);
    for (size_t block = tile * tiles_.width; block < end; ++block) {
      visit(block, elements);
      elements += tiles_.length * element_;
    }
  }

  Tiles tiles_;
  bool is_in_place_;
  size_t element_;
  LineFft<Real> z_;
  Offsets from_tile_;
  Offsets to_tile_;
  Selection selection_;
};

}  // namespace ferry::host
