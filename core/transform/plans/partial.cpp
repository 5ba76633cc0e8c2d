// The transforms of ferry/partial.h. The host does most of them whole, and the rest are composed:
//
//   signal  <- FFT of each line ->  boxes  <- map of each line ->  spectrum  <- caller's map ->
//
// A line's map unfolds the half spectrum of a real signal, and carries the scale.
#include "toolkit/box_map.hpp"
#include "transform/plans/backend_operation.hpp"
#include "transform/plans/chain.hpp"
#include "transform/plans/descriptors.hpp"
#include "transform/plans/routes.hpp"

namespace ferry::core {
namespace {

// A complex line is its own box, so with nothing to scale the FFT alone will do.
class SkipsUnitScale final : public Operation {
 public:
  SkipsUnitScale(OperationPtr unscaled, OperationPtr scaled)
      : unscaled_(std::move(unscaled)), scaled_(std::move(scaled)) {}

  void run(Direction direction, const Call &call) const override {
    (call.scale == 1 ? unscaled_ : scaled_)->run(direction, call);
  }

  [[nodiscard]] Side side() const override { return unscaled_->side(); }
  [[nodiscard]] std::string route() const override { return scaled_->route(); }

 private:
  OperationPtr unscaled_;
  OperationPtr scaled_;
};

toolkit::BoxMap map_of_line(const ferry_partial_desc &desc) {
  std::vector<int32_t> miller;
  miller.reserve(3 * desc.n[0] * desc.n[1] * desc.n[2]);
  for (int32_t l = 0; l < desc.n[2]; ++l) {
    for (int32_t k = 0; k < desc.n[1]; ++k) {
      for (int32_t h = 0; h < desc.n[0]; ++h) miller.insert(miller.end(), {h, k, l});
    }
  }
  ferry_pw_desc every_cell{};
  std::ranges::copy(desc.n, every_cell.n);
  every_cell.count = std::ssize(miller) / 3;
  every_cell.miller = miller.data();
  return toolkit::box_map(toolkit::MillerList(every_cell),
                          desc.kind == FERRY_FFT_REAL ? FERRY_PW_REAL : FERRY_PW_COMPLEX);
}

OperationPtr transform_lines(ferry_partial_desc desc) {
  desc.map = nullptr;
  if (OperationPtr whole = ask(table_for(desc.flags), desc)) return whole;
  const toolkit::BoxMap map = map_of_line(desc);
  const ferry_map_desc unfold = map.descriptor(desc.flags);
  const Shape line = shape_of(unfold);
  const auto fft = [&] {
    return interleaved_ffts(desc.rank, desc.n, desc.kind, desc.flags, desc.lines);
  };
  OperationPtr lines =
      chain(fft(), Layout::packed(line.space.type, desc.lines * map.cells),
            in_lines(make_operation(unfold), line, desc.lines, map.cells, unfold.count));
  if (desc.kind == FERRY_FFT_REAL) return lines;
  return std::make_unique<SkipsUnitScale>(fft(), std::move(lines));
}

}  // namespace

OperationPtr make_operation(const CheckedPartial &partial) {
  if (!partial.map) return transform_lines(partial.desc);
  ferry_partial_desc desc = partial.desc;
  desc.map = &*partial.map;
  if (OperationPtr whole = ask(table_for(desc.flags), desc)) return whole;
  return chain(transform_lines(desc), shape_of(*partial.map).space, make_operation(*partial.map));
}

}  // namespace ferry::core
