// Planes <-> sticks. Each thread takes whole planes, and a plane's blocks are a single tile.
#include "host/pw/plane_operators.hpp"
#include "host/pw/real_weights.hpp"
#include "host/simd/choice.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

template <class Real>
class PlanesHalf final : public WithPlaneOperators {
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
    for_each_plane(work, [&](int64_t z, const BandPlane<Real> &plane) {
      if (direction == Direction::forward) {
        planes_.forward(input_field<Real>(work, z, width), plane.blocks, 0, plane.work);
        store(plane.blocks, output_field<Real>(work, z, 2), scale);
      } else {
        load(input_field<Real>(work, z, 2), plane.blocks, scale);
        planes_.backward(plane.blocks, 0, output_field<Real>(work, z, width), plane.work);
      }
    });
  }

  void apply(const ferry_work &work, const void *potential) const override {
    for_each_plane(work, [&](int64_t z, const BandPlane<Real> &plane) {
      load(input_field<Real>(work, z, 2), plane.blocks, kind_factor(kind_, Direction::backward));
      apply_to_plane<Real>(
          plane, plane,
          {static_cast<const Real *>(potential) + (z * plane_distance()), FERRY_FACTOR_REAL, 0});
      store(plane.blocks, output_field<Real>(work, z, 2), kind_factor(kind_, Direction::forward));
    });
  }

  void add_density(const ferry_work &work) const override {
    for_each_plane(work, [&](int64_t z, const BandPlane<Real> &plane) {
      load(input_field<Real>(work, z, 2), plane.blocks, kind_factor(kind_, Direction::backward));
      add_squares_of_plane<Real>(
          plane, {static_cast<Real *>(work.output) + (z * plane_distance()), FERRY_FACTOR_REAL, 0},
          static_cast<Real>(work.scale), true);
    });
  }

 private:
  [[nodiscard]] int64_t plane_distance() const {
    return planes_.shape().allocated[0] * planes_.shape().allocated[1];
  }

  // A thread's scratch is the stage's work area, the tile, and then the tile's queue.
  template <class Body>
  void for_each_plane(const ferry_work &work, const Body &body) const {
    const FieldNeeds needs{
        .points = work.count * static_cast<int64_t>(planes_.row_size() * planes_.rows()),
        .shared = 0,
        .stages = {Stage{work.count, planes_.work_size() + (4 * cells_)}}};
    for_each_field<Real>(1, needs, [&](const Member &member, int64_t, Real *, Real *own) {
      const Share share = member.share(work.count);
      if (!share.is_empty()) planes_.prepare(own);
      for (int64_t z = share.begin; z < share.end; ++z)
        body(z, BandPlane<Real>{planes_, own + planes_.work_size(), 0, 0, own});
    });
  }

  void load(const Real *sticks, Real *tile, Real scale) const {
    Real *const queue = tile + (2 * cells_);
    selection_.scatter({}, sticks, queue, scale);
    selection_.spread(0, queue, tile);
  }

  void store(Real *tile, Real *sticks, Real scale) const {
    Real *const queue = tile + (2 * cells_);
    selection_.collect(0, tile, queue);
    selection_.gather<Real>({}, queue, {sticks, scale});
  }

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
