// Scatter and gather, as ferry/map.h defines them.
#include <vector>

#include "host/complex_value.hpp"
#include "host/team.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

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
    const FieldNeeds needs{
        .points = gathers ? std::ssize(index_) : cells_, .shared = 0, .per_thread = 0};
    for_each_field(work.count, needs, [&](const Member &member, int64_t field, double *, double *) {
      (this->*(gathers ? &Map::gather : &Map::scatter))(member, input_field<double>(work, field, 2),
                                                        output_field<double>(work, field, 2),
                                                        work.scale);
    });
  }

 private:
  void gather(const Member &member, const double *box, double *list, double scale) const {
    const Share entries = member.share(std::ssize(index_));
    for (int64_t g = entries.begin; g < entries.end; ++g) {
      store_value(index_[g] >= 0 ? load_value(box, index_[g]) * scale
                                 : load_value(box, mirror_[g]) * ComplexValue{scale, -scale},
                  list, g);
    }
  }

  // No cell is named twice within one step, so threads never write the same one.
  void scatter(const Member &member, const double *list, double *box, double scale) const {
    const Share cells = member.share(cells_);
    std::fill(box + (2 * cells.begin), box + (2 * cells.end), 0.0);
    member.barrier();
    const double factor = scale * weight_;
    const Share entries = member.share(std::ssize(index_));
    for (int64_t g = entries.begin; g < entries.end; ++g) {
      if (index_[g] >= 0) store_value(load_value(list, g) * factor, box, index_[g]);
    }
    if (mirror_.empty()) return;
    member.barrier();
    for (int64_t g = entries.begin; g < entries.end; ++g) {
      const int64_t cell = mirror_[g];
      if (cell < 0) continue;
      const ComplexValue value = load_value(list, g);
      store_value(cell == index_[g]
                      ? ComplexValue{value[0] * scale, 0}
                      : load_value(box, cell) + (value * ComplexValue{factor, -factor}),
                  box, cell);
    }
  }

  int64_t cells_;
  std::vector<int64_t> index_;
  std::vector<int64_t> mirror_;
  double weight_;
};

}  // namespace

std::unique_ptr<Transform> make_transform(const ferry_map_desc &desc) {
  return std::make_unique<Map>(desc);
}

}  // namespace ferry::host
