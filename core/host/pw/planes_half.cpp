// Planes <-> sticks. Each thread takes whole planes, and a plane's blocks are a single tile.
#include "host/pw/plane_stage.hpp"
#include "host/pw/real_weights.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

class PlanesHalf final : public Transform {
 public:
  PlanesHalf(const Kernels &kernels, const toolkit::MillerList &sticks, int32_t kind,
             const Columns &columns)
      : kind_(kind),
        cells_(columns.blocks() * kernels.lanes),
        planes_(kernels, sticks.n()[0], sticks.n()[1], kind != FERRY_PW_COMPLEX, columns,
                interleaved, Strided{kernels.element_size()}),
        selection_(select_from_planes(
            sticks, kind, {.tiles = 1, .cells = cells_, .stride = cells_}, [&](int64_t stick) {
              const Columns::Place place = columns.place(stick);
              return Selection::Place{
                  .tile = 0,
                  .cell = (place.block * kernels.lanes) + value_in_lane(place.lane, kernels.lanes),
                  .conjugate = place.conjugate};
            })) {}

  void run(Direction direction, const ferry_work &work) const override {
    const int64_t width = kind_ == FERRY_PW_COMPLEX ? 2 : 1;
    const double scale = work.scale * kind_factor(kind_, direction);
    const FieldNeeds needs{.points = work.count * static_cast<int64_t>(planes_.plane_size()),
                           .shared = 0,
                           .per_thread = planes_.work_size() + (4 * cells_)};
    for_each_field(1, needs, [&](const Member &member, int64_t, double *, double *own) {
      double *const tile = own + planes_.work_size();
      double *const queue = tile + (2 * cells_);
      const Share share = member.share(work.count);
      planes_.prepare(own);
      for (int64_t z = share.begin; z < share.end; ++z) {
        if (direction == Direction::forward) {
          planes_.forward(input_field<double>(work, z, width), tile, 0, own);
          selection_.collect(0, tile, queue);
          selection_.gather({}, queue, output_field<double>(work, z, 2), scale);
        } else {
          selection_.scatter({}, input_field<double>(work, z, 2), queue, scale);
          selection_.spread(0, queue, tile);
          planes_.backward(tile, 0, output_field<double>(work, z, width), own);
        }
      }
    });
  }

 private:
  int32_t kind_;
  size_t cells_;
  PlaneStage planes_;
  Selection selection_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const ferry_plane_desc &desc) {
  const Kernels &kernels = chosen_kernels();
  const toolkit::MillerList sticks(desc);
  return std::make_unique<PlanesHalf>(
      kernels, sticks, desc.kind, Columns(sticks, desc.kind != FERRY_PW_COMPLEX, kernels.lanes));
}

}  // namespace ferry::host
