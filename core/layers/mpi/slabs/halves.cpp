#include "layers/mpi/slabs/halves.hpp"

namespace ferry::mpi {

using toolkit::Direction;

Halves::Halves(const DistributedPlan &plan, const Script &script, const Request &request)
    : plan_(plan),
      stream_(request.stream),
      memory_(plan.transpose().memory(request.needs_device())) {
  const Transpose &transpose = plan.transpose();
  const int64_t fields = script.most_fields();
  transpose.check_round(fields);
  const auto borrow = [&](int64_t bytes) {
    return allocate(bytes, memory_, plan.device(), stream_);
  };
  for (Slot &slot : std::span(slots_).first(script.slots())) {
    slot.slab = borrow(fields * transpose.slab_bytes());
    slot.sticks = borrow(fields * transpose.sticks_bytes());
    slot.messages = borrow(transpose.messages_bytes(fields));
  }
}

std::byte *Halves::slab(const Round &round, int64_t field) const {
  return slots_[round.slot].slab.get() + (field * plan_.transpose().slab_bytes());
}

void Halves::run(toolkit::Space space, Direction direction, const Round &round, int64_t field,
                 void *array, double scale) const {
  const bool is_forward = direction == Direction::forward;
  if (space == toolkit::Space::grid && plan_.plane_plan() != nullptr) {
    ferry_plane_plan *const plan = plan_.plane_plan();
    const int64_t planes = plan_.slab_planes();
    check(is_forward ? ferry_plane_forward(plan, planes, array, slab(round, field), stream_)
                     : ferry_plane_backward(plan, planes, slab(round, field), array, stream_));
  } else if (space == toolkit::Space::list && plan_.has_vectors()) {
    std::byte *const sticks =
        slots_[round.slot].sticks.get() + (field * plan_.transpose().sticks_bytes());
    check(is_forward ? ferry_stick_forward(plan_.stick_plan(), sticks, array, scale, stream_)
                     : ferry_stick_backward(plan_.stick_plan(), array, sticks, scale, stream_));
  }
}

Transpose::Buffers Halves::arrays(Direction direction, const Round &round) const {
  const Slot &slot = slots_[round.slot];
  return {direction,         round.fields,        slot.slab.get(),
          slot.sticks.get(), slot.messages.get(), memory_ == FERRY_MEMORY_DEVICE};
}

void Halves::add_transpose(Script &script, Direction direction) const {
  script.work(
      [this, direction](const Round &round) { plan_.transpose().pack(arrays(direction, round)); });
  script.send([this, direction](const Round &round, Transfer &transfer) {
    plan_.transpose().describe(arrays(direction, round), transfer);
  });
  script.work([this, direction](const Round &round) {
    plan_.transpose().unpack(arrays(direction, round));
  });
}

}  // namespace ferry::mpi
