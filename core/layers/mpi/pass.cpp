#include "layers/mpi/pass.hpp"

#include "toolkit/refusal.hpp"

namespace ferry::mpi {

using toolkit::Direction;

Route::Route(const Plan &plan, int64_t fields, ferry_stream *stream)
    : plan_(plan), stream_(stream) {
  exchange().check_round(fields);
  const auto borrow = [&](int64_t bytes) {
    return allocate(bytes, exchange().memory(), plan.device(), stream);
  };
  slab_ = borrow(fields * exchange().slab_bytes());
  sticks_ = borrow(fields * exchange().sticks_bytes());
  messages_ = borrow(exchange().messages_bytes(fields));
}

void Route::run_planes(Direction direction, int64_t field, void *grids, int64_t count) const {
  if (!plan_.has_points()) return;
  std::byte *const slab = slab_.get() + (field * exchange().slab_bytes());
  const int64_t planes = count * plan_.desc().plane_count;
  check(direction == Direction::forward
            ? ferry_plane_forward(plan_.plane_plan(), planes, grids, slab, stream_)
            : ferry_plane_backward(plan_.plane_plan(), planes, slab, grids, stream_));
}

void Route::run_sticks(Direction direction, int64_t field, void *list, double scale) const {
  if (!plan_.has_vectors()) return;
  std::byte *const sticks = sticks_.get() + (field * exchange().sticks_bytes());
  check(direction == Direction::forward
            ? ferry_stick_forward(plan_.stick_plan(), sticks, list, scale, stream_)
            : ferry_stick_backward(plan_.stick_plan(), list, sticks, scale, stream_));
}

Pass::Pass(const Plan &plan, Call call, ferry_stream *stream)
    : comm_(plan.comm()), call_(call), stream_(stream) {
  require_same({"the plan's number", plan.number()});
}

void Pass::exchange(const Route &route, Direction direction, int64_t fields) {
  wait();
  local([&] { route.exchange().pack(route.round(direction, fields)); });
  agree();
  local([&] { route.exchange().send_and_unpack(route.round(direction, fields), comm_.get()); });
}

void Pass::settle() {
  wait();
  agree();
}

// It waits after a failure too, since the caller is then free to release the arrays.
void Pass::wait() {
  if (stream_ == nullptr) return;
  const ferry_status status = ferry_stream_synchronize(stream_);
  local([&] { check(status); });
}

void Pass::agree() const {
  try {
    comm_.agree(call_, fault_, std::span(terms_).first(term_count_));
  } catch (const toolkit::Failure &failure) {
    if (updated_ == 0) throw;
    toolkit::fail(failure.status(),
                  "{} The first {} fields may have reached the output already, each at most once.",
                  failure.what(), updated_);
  }
}

}  // namespace ferry::mpi
