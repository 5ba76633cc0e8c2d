// Scatter and gather, as ferry/map.h defines them.
#include <vector>

#include "host/complex_value.hpp"
#include "host/team.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

template <class Real>
class Map final : public Transform {
 public:
  explicit Map(const ferry_map_desc &desc)
      : cells_(desc.cells),
        index_(desc.index, desc.index + desc.count),
        weight_((desc.flags & FERRY_MAP_AVERAGE) != 0 ? 0.5 : 1.0) {
    if (desc.mirror != nullptr) mirror_.assign(desc.mirror, desc.mirror + desc.count);
  }

  void run(Direction direction, const ferry_work &work) const override {
    const bool gathers = direction == Direction::forward;
    const FieldNeeds needs{.points = gathers ? std::ssize(index_) : cells_,
                           .shared = 0,
                           .stages = {Stage{.items = cells_}}};
    for_each_field<Real>(work.count, needs,
                         [&](const Member &member, int64_t field, Real *, Real *) {
                           (this->*(gathers ? &Map::gather : &Map::scatter))(
                               member, input_field<Real>(work, field, 2),
                               output_field<Real>(work, field, 2), static_cast<Real>(work.scale));
                         });
  }

 private:
  void gather(const Member &member, const Real *box, Real *list, Real scale) const {
    const Share entries = member.share(std::ssize(index_));
    for (int64_t g = entries.begin; g < entries.end; ++g) {
      store_value(index_[g] >= 0 ? load_value(box, index_[g]) * scale
                                 : load_value(box, mirror_[g]) * ComplexValue<Real>{scale, -scale},
                  list, g);
    }
  }

  // No cell is named twice within one step, so threads never write the same one.
  void scatter(const Member &member, const Real *list, Real *box, Real scale) const {
    const Share cells = member.share(cells_);
    std::fill(box + (2 * cells.begin), box + (2 * cells.end), Real{});
    member.barrier();
    const Real factor = scale * weight_;
    const Share entries = member.share(std::ssize(index_));
    for (int64_t g = entries.begin; g < entries.end; ++g) {
      if (index_[g] >= 0) store_value(load_value(list, g) * factor, box, index_[g]);
    }
    if (mirror_.empty()) return;
    member.barrier();
    for (int64_t g = entries.begin; g < entries.end; ++g) {
      const int64_t cell = mirror_[g];
      if (cell < 0) continue;
      const ComplexValue<Real> value = load_value(list, g);
      store_value(cell == index_[g]
                      ? ComplexValue<Real>{value[0] * scale, 0}
                      : load_value(box, cell) + (value * ComplexValue<Real>{factor, -factor}),
                  box, cell);
    }
  }

  int64_t cells_;
  std::vector<int64_t> index_;
  std::vector<int64_t> mirror_;
  Real weight_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const ferry_map_desc &desc) {
  return toolkit::with_precision(desc, [&]<class Real>(Real) -> std::unique_ptr<Transform> {
    return std::make_unique<Map<Real>>(desc);
  });
}

}  // namespace ferry::host
