#include "transform/calls/pipeline.hpp"

#include <deque>

#include "transform/calls/copy_lanes.hpp"
#include "transform/calls/staging.hpp"

namespace ferry::core {
namespace {

// Parts take turns with a few *slots*, each with stand-ins of its own.
class Overlap {
 public:
  Overlap(const Call &call, const Needs &needs, int64_t most)
      : call_(call), most_(most), slots_(make_slots(needs)), lanes_(call.stream) {}

  void run(const Kernel &kernel, int64_t &done) {
    if (has_buffers()) synchronize(call_.stream);
    try {
      for (; queued_ * most_ < call_.count; ++queued_) {
        toolkit::with_failures_only([&] { queue_next(kernel); });
        done += part(queued_).count;
      }
    } catch (const Error &error) {
      if (error.status() != FERRY_OUT_OF_MEMORY) throw;
      unrepeatable([&] { drain(); });
      throw;
    }
    unrepeatable([&] {
      if (has_buffers()) drain();
      lanes_.join();
    });
  }

 private:
  [[nodiscard]] std::deque<Staging> make_slots(const Needs &needs) const {
    std::deque<Staging> slots;
    while (slots.size() < CopyLanes::slots && std::ssize(slots) * most_ < call_.count) {
      slots.emplace_back(part(0), needs, Staging::overlapped);
    }
    return slots;
  }

  [[nodiscard]] bool has_buffers() const { return slots_.front().has_buffers(); }
  [[nodiscard]] Call part(int64_t index) const { return call_.part(index * most_, most_); }
  [[nodiscard]] size_t slot_of(int64_t index) const { return index % slots_.size(); }

  void queue_next(const Kernel &kernel) {
    const Call next = part(queued_);
    const Staging &slot = slots_[slot_of(queued_)];
    Event &stored = lanes_.stored(slot_of(queued_));
    if (queued_ >= std::ssize(slots_)) {
      has_buffers() ? finish_oldest() : stored.hold_back(lanes_.uploads());
    }
    slot.load(next, lanes_.uploads());
    lanes_.compute_after_uploads();
    kernel(slot.in_place_of(next));
    unrepeatable([&] {
      lanes_.download_after_compute();
      slot.store(next, lanes_.downloads());
      stored.record(lanes_.downloads());
    });
  }

  void finish_oldest() {
    lanes_.stored(slot_of(finished_)).synchronize();
    slots_[slot_of(finished_)].finish(part(finished_));
    part(finished_).note_done();
    ++finished_;
  }

  void drain() {
    while (finished_ < queued_) finish_oldest();
  }

  const Call &call_;
  int64_t most_;
  int64_t queued_ = 0;    // parts
  int64_t finished_ = 0;  // those that the host has waited for
  std::deque<Staging> slots_;
  CopyLanes lanes_;  // last, so that after a failure it waits before the slots go
};

}  // namespace

void run_in_turn(const Call &call, const Needs &needs, const Kernel &kernel, int64_t most,
                 int64_t &done) {
  // A small transform would feel the copies of its Call below.
  if (most >= call.count && !must_stage(call, needs)) {
    if (needs.side == Side::host) synchronize(call.stream);
    kernel(call);
    done += call.count;
    return;
  }
  const Staging staging(call.part(0, most), needs, Staging::per_field);
  for (int64_t first = 0; first < call.count; first += most) {
    const Call part = call.part(first, most);
    staging.load_in_order(part);
    if (needs.side == Side::host) synchronize(call.stream);
    kernel(staging.in_place_of(part));
    staging.store_in_order(part);
    part.note_done();
    done += part.count;
  }
}

void run_overlapped(const Call &call, const Needs &needs, const Kernel &kernel, int64_t most,
                    int64_t &done) {
  Overlap(call, needs, most).run(kernel, done);
}

}  // namespace ferry::core
