// Planes <-> sticks. Each thread takes whole planes, and a plane's blocks are a single tile.
#include "host/pw/plane_stage.hpp"
#include "host/pw/real_weights.hpp"
#include "host/simd/choice.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

template <class Real>
class PlanesHalf final : public Transform {
 public:
  PlanesHalf(const Kernels<Real> &kernels, const toolkit::MillerList &sticks, int32_t kind,
             const PlaneShape &shape, const Columns &columns)
      : kind_(kind),
        cells_(columns.blocks() * kernels.lanes),
        planes_(kernels, shape, columns, interleaved, Strided{kernels.element_size()}),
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
    const auto scale = static_cast<Real>(work.scale * kind_factor(kind_, direction));
    const FieldNeeds needs{
        .points = work.count * static_cast<int64_t>(planes_.row_size() * planes_.rows()),
        .shared = 0,
        .stages = {Stage{work.count, planes_.work_size() + (4 * cells_)}}};
    for_each_field<Real>(1, needs, [&](const Member &member, int64_t, Real *, Real *own) {
      Real *const tile = own + planes_.work_size();
      Real *const queue = tile + (2 * cells_);
      const Share share = member.share(work.count);
      if (!share.is_empty()) planes_.prepare(own);
      for (int64_t z = share.begin; z < share.end; ++z) {
        if (direction == Direction::forward) {
          planes_.forward(input_field<Real>(work, z, width), tile, 0, own);
          selection_.collect(0, tile, queue);
          selection_.gather<Real>({}, queue, {output_field<Real>(work, z, 2), scale});
        } else {
          selection_.scatter({}, input_field<Real>(work, z, 2), queue, scale);
          selection_.spread(0, queue, tile);
          planes_.backward(tile, 0, output_field<Real>(work, z, width), own);
        }
      }
    });
  }

 private:
  int32_t kind_;
  size_t cells_;
  PlaneStage<Real> planes_;
  Selection selection_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const ferry_plane_desc &desc) {
  return toolkit::with_precision(desc, [&]<class Real>(Real) -> std::unique_ptr<Transform> {
    const PlaneShape shape = plane_shape(desc);
    const Kernels<Real> &kernels = chosen_kernels<Real>();
    const toolkit::MillerList sticks(desc);
    return std::make_unique<PlanesHalf<Real>>(kernels, sticks, desc.kind, shape,
                                              Columns(sticks, shape.is_real, kernels.lanes));
  });
}

}  // namespace ferry::host
