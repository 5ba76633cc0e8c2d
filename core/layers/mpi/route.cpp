#include "layers/mpi/route.hpp"

namespace ferry::mpi {

using toolkit::Direction;

Route::Route(const Plan &plan, const Script &script, ferry_stream *stream)
    : plan_(plan), stream_(stream) {
  const Exchange &exchange = plan.exchange();
  const int64_t fields = script.most_fields();
  exchange.check_round(fields);
  const auto borrow = [&](int64_t bytes) {
    return allocate(bytes, exchange.memory(), plan.device(), stream);
  };
  for (Slot &slot : std::span(slots_).first(script.slots())) {
    slot.slab = borrow(fields * exchange.slab_bytes());
    slot.sticks = borrow(fields * exchange.sticks_bytes());
    slot.messages = borrow(exchange.messages_bytes(fields));
  }
}

std::byte *Route::slab(const Round &round, int64_t field) const {
  return slots_[round.slot].slab.get() + (field * plan_.exchange().slab_bytes());
}

void Route::run_planes(Direction direction, const Round &round, int64_t field, void *grids,
                       int64_t count) const {
  if (plan_.plane_plan() == nullptr) return;
  const int64_t planes = count * plan_.slab_planes();
  check(direction == Direction::forward
            ? ferry_plane_forward(plan_.plane_plan(), planes, grids, slab(round, field), stream_)
            : ferry_plane_backward(plan_.plane_plan(), planes, slab(round, field), grids, stream_));
}

void Route::run_sticks(Direction direction, const Round &round, int64_t field, void *list,
                       double scale) const {
  if (!plan_.has_vectors()) return;
  std::byte *const sticks =
      slots_[round.slot].sticks.get() + (field * plan_.exchange().sticks_bytes());
  check(direction == Direction::forward
            ? ferry_stick_forward(plan_.stick_plan(), sticks, list, scale, stream_)
            : ferry_stick_backward(plan_.stick_plan(), list, sticks, scale, stream_));
}

Exchange::Round Route::arrays(Direction direction, const Round &round) const {
  const Slot &slot = slots_[round.slot];
  return {direction, round.fields, slot.slab.get(), slot.sticks.get(), slot.messages.get()};
}

void Route::add_exchange(Script &script, Direction direction) const {
  script.work(
      [this, direction](const Round &round) { plan_.exchange().pack(arrays(direction, round)); });
  script.send([this, direction](const Round &round, Transfer &transfer) {
    plan_.exchange().describe(arrays(direction, round), transfer);
  });
  script.work(
      [this, direction](const Round &round) { plan_.exchange().unpack(arrays(direction, round)); });
}

}  // namespace ferry::mpi
