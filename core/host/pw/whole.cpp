// The fused, pruned plane-wave transform: PlaneStage on each plane, and StickStage on each tile.
//
// Between them the needed blocks lie in scratch as split elements, [tile][z][block in tile]. So a
// plane is a run of short stretches, and a tile is one stretch, which its queue then reuses.
#include "host/pw/plane_stage.hpp"
#include "host/pw/real_weights.hpp"
#include "host/pw/stick_stage.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

class PlaneWave final : public Transform {
 public:
  PlaneWave(const Kernels &kernels, const toolkit::MillerList &list, int32_t kind,
            const Columns &columns)
      : kind_(kind),
        element_(kernels.element_size()),
        tiles_(kernels, columns.blocks(), list.n()[2]),
        plane_step_(tiles_.width * element_),
        planes_(kernels, list.n()[0], list.n()[1], kind != FERRY_PW_COMPLEX, columns, split,
                [&](size_t block) { return block_offset(block); }),
        sticks_(kernels, tiles_,
                select_from_planes(list, kind, tiles_.tiling,
                                   [&](int64_t g) {
                                     const Columns::Place place = columns.place(g);
                                     return tiles_.place(place.block, place.l,
                                                         value_in_lane(place.lane, kernels.lanes),
                                                         place.conjugate);
                                   })),
        from_blocks_(sticks_.fft().source_offsets(Strided{plane_step_})),
        to_blocks_(sticks_.fft().sink_offsets(Direction::backward, Strided{plane_step_})) {}

  void run(Direction direction, const ferry_work &work) const override {
    const int64_t width = kind_ == FERRY_PW_COMPLEX ? 2 : 1;
    const double scale = work.scale * kind_factor(kind_, direction);
    const FieldNeeds needs{.points = static_cast<int64_t>(planes_.plane_size() * tiles_.length),
                           .shared = tiles_.size(),
                           .per_thread = std::max(planes_.work_size(), sticks_.work_size())};
    for_each_field(work.count, needs,
                   [&](const Member &member, int64_t field, double *blocks, double *own) {
                     if (direction == Direction::forward) {
                       forward(member, input_field<double>(work, field, width),
                               output_field<double>(work, field, 2), scale, blocks, own);
                     } else {
                       backward(member, input_field<double>(work, field, 2),
                                output_field<double>(work, field, width), scale, blocks, own);
                     }
                   });
  }

 private:
  [[nodiscard]] ptrdiff_t block_offset(size_t block) const {
    return static_cast<ptrdiff_t>((block / tiles_.width * tiles_.stride()) +
                                  (block % tiles_.width * element_));
  }

  // Each block prefetches its share of the next tile.
  [[nodiscard]] ptrdiff_t part_of_next_tile(size_t block) const {
    return static_cast<ptrdiff_t>(tiles_.stride() +
                                  (block % tiles_.width * (tiles_.length - 1) * element_));
  }

  void forward(const Member &member, const double *grid, double *coefficients, double scale,
               double *blocks, double *work) const {
    const Share share = member.share(static_cast<int64_t>(tiles_.length));
    planes_.prepare(work);
    for (int64_t z = share.begin; z < share.end; ++z) {
      planes_.forward(grid + (z * planes_.plane_size()), blocks + (z * plane_step_),
                      static_cast<ptrdiff_t>(plane_step_), work);
    }
    member.barrier();
    const auto source_of = [&](size_t block) {
      return Source{blocks + block_offset(block), from_blocks_.data(), split, 0,
                    part_of_next_tile(block)};
    };
    sticks_.forward(member, source_of, blocks, coefficients, scale, work);
  }

  void backward(const Member &member, const double *coefficients, double *grid, double scale,
                double *blocks, double *work) const {
    const auto sink_of = [&](size_t block) {
      return Sink{blocks + block_offset(block), to_blocks_.data(), split, 0,
                  part_of_next_tile(block)};
    };
    sticks_.backward(member, coefficients, scale, blocks, sink_of, work);
    member.barrier();
    const Share share = member.share(static_cast<int64_t>(tiles_.length));
    planes_.prepare(work);
    for (int64_t z = share.begin; z < share.end; ++z) {
      planes_.backward(blocks + (z * plane_step_), static_cast<ptrdiff_t>(plane_step_),
                       grid + (z * planes_.plane_size()), work);
    }
  }

  int32_t kind_;
  size_t element_;
  Tiles tiles_;
  size_t plane_step_;
  PlaneStage planes_;
  StickStage sticks_;
  Offsets from_blocks_;
  Offsets to_blocks_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const ferry_pw_desc &desc) {
  const Kernels &kernels = chosen_kernels();
  const toolkit::MillerList list(desc);
  return std::make_unique<PlaneWave>(kernels, list, desc.kind,
                                     Columns(list, desc.kind != FERRY_PW_COMPLEX, kernels.lanes));
}

}  // namespace ferry::host
