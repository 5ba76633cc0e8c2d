#include "transform/plans/plan.hpp"

#include <tuple>

#include "transform/plans/pointwise.hpp"

namespace ferry::core {

Plan::~Plan() {
  if (has_queued_work) clean_up("destroying a plan", device_, synchronize_device);
  const bool needs_device = is_past_the_vendor() || (routes_ && routes_->holds_the_device());
  clean_up("destroying a plan", needs_device ? device_ : -1, [&] { routes_.reset(); });
  // Still there only if the vendor is out of reach.
  std::ignore = routes_.release();
}

void Plan::run(Direction direction, const Arrays &arrays, double scale,
               const ferry_stream *stream) {
  const bool forward = direction == Direction::forward;
  const Layout from = shape_.input(direction).repeated(arrays.count, arrays.input_distance);
  const Layout to = shape_.output(direction).repeated(arrays.count, arrays.output_distance);
  Call call{.operands = {Operand::per_field(forward ? traits_.space_name : traits_.frequency_name,
                                            arrays.input, from, Role::read),
                         Operand::per_field(forward ? traits_.frequency_name : traits_.space_name,
                                            arrays.output, to, Role::written)},
            .count = arrays.count,
            .scale = scale};
  const Terms terms = this->terms(stream, traits_.in_place);
  admit(call, terms);
  start(call, terms, has_queued_work, [&](const Call &whole) {
    if (!routes_) {
      clear(whole.output(), whole.stream);
      return;
    }
    const Task task{.name = forward ? "forward" : "backward", .grid_sums = forward ? 1 : 0};
    routes_->run(task, whole, {}, [&](const Operations &operations, const Call &given) {
      run_scaled(*operations[0], direction, given);
    });
  });
}

}  // namespace ferry::core
