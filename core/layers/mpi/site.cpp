#include "layers/mpi/site.hpp"

#include "toolkit/refusal.hpp"

namespace ferry::mpi {

Site::Site(const Plan &plan, ferry_stream *stream, bool is_host)
    : plan_(&plan), stream_(stream), is_device_(plan.is_on_device() && !is_host) {
  if (!is_device_ || stream != nullptr) return;
  int32_t chosen = 0;
  check(ferry_device_get(&chosen));
  if (chosen == plan.device()) return;
  toolkit::refuse(
      "the plan is on device {0}, but device {1} is chosen. Choose device {0} again, or pass a "
      "stream made on it.",
      plan.device(), chosen);
}

Site Site::of_call(const Plan &plan, ferry_stream *stream, const toolkit::Operands &operands) {
  const bool is_placeable = plan.placement() != toolkit::Placement::device && stream == nullptr &&
                            plan.exchange().memory() != FERRY_MEMORY_DEVICE &&
                            std::ranges::none_of(operands, [](const Operand &operand) {
                              return operand.location.device_reaches();
                            });
  return {plan, stream, is_placeable};
}

Site Site::beside(const void *array) const {
  Site site = *this;
  site.is_device_ = is_device_ && holds(array);
  return site;
}

bool Site::holds(const void *array) const {
  const ferry_memtype type = memtype_of(array);
  return type == FERRY_MEMORY_UNIFIED || (type == FERRY_MEMORY_DEVICE) == is_device_;
}

Held Site::borrow(const Layout &layout) const {
  Block block =
      allocate(static_cast<int64_t>(layout.span_bytes()),
               is_device_ ? FERRY_MEMORY_DEVICE : FERRY_MEMORY_HOST, plan_->device(), stream_);
  const Operand array = Operand::per_field("scratch", block.get(), layout, toolkit::Role::updated);
  return {std::move(block), array};
}

Held Site::resident(const Operand &array, int64_t distance) const {
  const int64_t grids = array.layout.axes[Layout::batch].extent;
  const Layout wanted = array.layout.repeated(grids, distance);
  if (array.is_empty() || (holds(array.data) && array.layout.distance() == wanted.distance()))
    return {{}, array};
  Held copy = borrow(wanted);
  add(array, copy.array, 0);
  return copy;
}

void Site::add(const Operand &from, const Operand &to, double keep) const {
  run({from.layout.type.is_complex ? FERRY_TIMES_MIXED : FERRY_TIMES_REAL, nullptr, from, to,
       keep});
}

void Site::run(const Product &product) const {
  if (product.input.is_empty()) return;
  const auto &axes = product.input.layout.axes;
  const bool is_list = axes[1].stride == 0;
  const ferry_pointwise_args args{
      .struct_size = sizeof args,
      .n = {axes[0].extent, axes[1].extent, axes[2].extent},
      .padded_n = {is_list ? 0 : axes[1].stride, is_list ? 0 : axes[2].stride / axes[1].stride},
      .count = axes[Layout::batch].extent,
      .input = product.input.data,
      .input_distance = product.input.layout.distance(),
      .output = product.output.data,
      .output_distance = product.output.layout.distance(),
      .factor = product.factor,
      .keep = product.keep,
      .operation = product.operation,
      .flags = (plan_->desc().flags & FERRY_SINGLE) | (is_device_ ? 0 : FERRY_ON_HOST)};
  check(ferry_pointwise(&args, product.scale, stream_));
}

}  // namespace ferry::mpi
