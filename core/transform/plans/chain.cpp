#include "transform/plans/chain.hpp"

#include "memory/staging.hpp"
#include "transform/calls/execute.hpp"
#include "transform/plans/descriptors.hpp"
#include "transform/plans/routes.hpp"

namespace ferry::core {
namespace {

class Chain final : public Operation {
 public:
  Chain(OperationPtr transform, const Layout &box, OperationPtr map, double backward_factor)
      : transform_(std::move(transform)),
        box_(box),
        map_(std::move(map)),
        backward_factor_(backward_factor) {}

  void run(Direction direction, const Call &call) const override {
    const bool forward = direction == Direction::forward;
    execute(call, {.side = {}, .scratch_bytes = box_.span_bytes()}, [&](const Call &part) {
      const Temporary scratch(box_.repeated(part.count, box_.span()), side(), part.stream);
      const Operand boxes = scratch.as(Role::written);
      (forward ? transform_ : map_)
          ->run(direction,
                part.step(part.input(), boxes, forward ? 1 : part.scale * backward_factor_));
      (forward ? map_ : transform_)
          ->run(direction, part.step(boxes, part.output(), forward ? part.scale : 1));
    });
  }

  [[nodiscard]] Side side() const override { return transform_->side(); }
  [[nodiscard]] std::string route() const override {
    return transform_->route() == staged_route ? "composed, with its FFT staged through the host"
                                               : "composed";
  }

 private:
  OperationPtr transform_;
  Layout box_;
  OperationPtr map_;
  double backward_factor_;
};

class InLines final : public Operation {
 public:
  InLines(OperationPtr operation, const Shape &lines)
      : operation_(std::move(operation)), lines_(lines) {}

  void run(Direction direction, const Call &field) const override {
    Operand from = field.input();
    Operand to = field.output();
    from.layout = lines_.input(direction);
    to.layout = lines_.output(direction);
    operation_->run(direction, field.step(from, to, field.scale));
  }

  [[nodiscard]] Side side() const override { return operation_->side(); }
  [[nodiscard]] std::string route() const override { return operation_->route(); }

 private:
  OperationPtr operation_;
  Shape lines_;
};

}  // namespace

OperationPtr chain(OperationPtr transform, const Layout &box, OperationPtr map,
                   double backward_factor) {
  return std::make_unique<Chain>(std::move(transform), box, std::move(map), backward_factor);
}

OperationPtr in_lines(OperationPtr operation, const Shape &line, int64_t lines,
                      int64_t space_distance, int64_t frequency_distance) {
  return std::make_unique<InLines>(
      std::move(operation), Shape{.space = line.space.repeated(lines, space_distance),
                                  .frequency = line.frequency.repeated(lines, frequency_distance)});
}

OperationPtr interleaved_ffts(int64_t rank, const int64_t *n, int32_t kind, int32_t flags,
                              int64_t lines) {
  const ferry_fft_desc given{.struct_size = sizeof given,
                             .rank = rank,
                             .n = {n[0], n[1], n[2]},
                             .signal_stride = {lines, lines * n[0], lines * n[0] * n[1]},
                             .spectrum_stride = {},
                             .kind = kind,
                             .flags = flags};
  const ferry_fft_desc desc = checked(&given);
  const Shape line = shape_of(desc);
  return in_lines(make_operation(desc), line, lines, 1, line.frequency.elements());
}

}  // namespace ferry::core
