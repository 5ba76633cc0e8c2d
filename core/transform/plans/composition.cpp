#include "transform/plans/composition.hpp"

#include <algorithm>

#include "toolkit/box_map.hpp"
#include "toolkit/options.hpp"
#include "transform/calls/execute.hpp"
#include "transform/plans/chain.hpp"
#include "transform/plans/descriptors.hpp"
#include "transform/plans/routes.hpp"

namespace ferry::core {
namespace {

// Padding is no more than strides to an FFT.
template <class Desc>
OperationPtr compose_grid(const Desc &desc) {
  const toolkit::MillerList list(desc);
  ferry_fft_desc given{};
  given.struct_size = sizeof given;
  given.rank = list.rank();
  std::ranges::copy(list.n(), given.n);
  std::ranges::copy(std::array{int64_t{1}, desc.padded_n[0], desc.padded_n[0] * desc.padded_n[1]},
                    given.signal_stride);
  given.kind = desc.kind == FERRY_PW_COMPLEX ? FERRY_FFT_COMPLEX : FERRY_FFT_REAL;
  given.flags = desc.flags;
  const ferry_fft_desc fft = checked(&given);
  const toolkit::BoxMap map = toolkit::box_map(list, desc.kind);
  return chain(make_operation(fft), shape_of(fft).frequency,
               make_operation(map.descriptor(desc.flags)));
}

// The longer of the idle axis and the batch is the batch of each step, and the other is a loop.
class AlongIdleAxis final : public Operation {
 public:
  AlongIdleAxis(OperationPtr fft, size_t axis) : fft_(std::move(fft)), axis_(axis) {}

  void run(Direction direction, const Call &call) const override {
    execute(call, {.side = side()}, [&](const Call &part) {
      const bool loops_over_fields = part.count < part.input().layout.axes[axis_].extent;
      const auto slice = [&](Operand array, int64_t index) {
        auto &axes = array.layout.axes;
        if (loops_over_fields) std::swap(axes[axis_], axes[Layout::batch]);
        array.data += index * std::exchange(axes[axis_], {}).stride * array.layout.type.bytes();
        return array;
      };
      const auto run = [&] {
        for (int64_t index = 0;
             index < std::min(part.count, part.input().layout.axes[axis_].extent); ++index)
          fft_->run(direction, part.step(slice(part.input(), index), slice(part.output(), index)));
      };
      part.is_in_place() ? unrepeatable(run) : run();
    });
  }

  [[nodiscard]] Side side() const override { return fft_->side(); }
  [[nodiscard]] std::string route() const override { return fft_->route(); }

 private:
  OperationPtr fft_;
  size_t axis_;
};

}  // namespace

OperationPtr compose(const ferry_fft_desc &desc) {
  if ((desc.flags & FERRY_FFT_IDLE_LAST) == 0) return nullptr;
  ferry_fft_desc plain = desc;
  plain.flags &= ~FERRY_FFT_IDLE_LAST;
  --plain.rank;
  return std::make_unique<AlongIdleAxis>(make_operation(checked(&plain)), plain.rank);
}

OperationPtr compose(const ferry_pw_desc &desc) {
  return compose_grid(desc);
}

OperationPtr compose(const ferry_plane_desc &desc) {
  return compose_grid(desc);
}

OperationPtr compose(const ferry_stick_desc &desc) {
  const toolkit::BoxMap map = toolkit::stick_map(desc);
  const std::array<int64_t, 3> n{desc.n[2], 1, 1};
  return chain(interleaved_ffts(1, n.data(), FERRY_FFT_COMPLEX, desc.flags, desc.stick_count),
               shape_of(desc).space, make_operation(map.descriptor(desc.flags)),
               toolkit::stick_scatter_factor(desc.kind));
}

}  // namespace ferry::core
