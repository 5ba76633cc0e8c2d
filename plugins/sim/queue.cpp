#include "sim/queue.hpp"

#include <fmt/format.h>

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include "gpu/capture.hpp"
#include "sim/machine.hpp"

namespace ferry::gpu::sim {
namespace {

// A program that polls must get there in the end.
constexpr int polls_to_complete = 1000;

struct Queue {
  int32_t device = 0;
  bool is_destroyed = false;
  int64_t finished = 0;
  int64_t longest_chain = 0;
  std::deque<std::function<void(int32_t)>> waiting;

  [[nodiscard]] int64_t queued() const { return finished + std::ssize(waiting); }

  void run_until(int64_t position) {
    while (finished < position) {
      const auto work = std::move(waiting.front());
      waiting.pop_front();
      ++finished;
      try {
        if (!machine().has_stopped) work(device);
      } catch (const std::exception &error) {
        note_fault(error.what());
      }
    }
  }
};

// A place in a queue. It keeps the queue alive, as a wait for it may outlive the stream.
struct Mark {
  std::shared_ptr<Queue> queue;
  int64_t position = 0;
  int64_t longest_chain = 0;

  [[nodiscard]] bool is_reached() const { return !queue || queue->finished >= position; }
  void reach() const {
    if (queue) queue->run_until(position);
  }
};

struct EventState {
  int32_t device;
  Mark mark;
  int polls = 0;
  uint64_t resets = machine().resets[device];
};

// By handle and device. Each device has a default stream, whose handle is null.
using Queues = std::map<std::pair<vendor::Stream, int32_t>, std::shared_ptr<Queue>>;

Queues &queues() {
  static auto &all = *new Queues;
  return all;
}

const Queue *captured = nullptr;
vendor::Stream captured_handle = nullptr;
bool is_capture_ruined = false;
thread_local bool is_relaxed = false;

[[noreturn]] void ruin_capture() {
  is_capture_ruined = true;
  fail("a call is not permitted while a stream is being captured");
}

std::shared_ptr<Queue> queue_of(vendor::Stream stream) {
  check_not_capturing(stream);
  const int32_t device = working_device();
  if (stream == nullptr && !queues().contains({stream, device})) {
    queues()[{stream, device}] =
        std::make_shared<Queue>(Queue{.device = device, .finished = 0, .waiting = {}});
  }
  const auto found = queues().find({stream, device});
  if (found == queues().end())
    fail(fmt::format("{} is no stream of the current device, {}", stream, device));
  return found->second;
}

EventState &state_of(vendor::Event event) {
  auto &state = *static_cast<EventState *>(event);
  if (state.resets != machine().resets[state.device])
    fail("an event is used after its device was reset");
  return state;
}

// On ROCm 6 this is a use after free.
const Mark &mark_of(vendor::Event event) {
  const Mark &mark = state_of(event).mark;
  if (mark.queue && mark.queue->is_destroyed)
    fail("an event is used after its stream was destroyed");
  return mark;
}

}  // namespace

void drop_queues(int32_t device) {
  std::erase_if(queues(), [&](const auto &entry) { return entry.first.second == device; });
}

void begin_capture(vendor::Stream stream) {
  const std::lock_guard lock(machine().mutex);
  captured = queue_of(stream).get();
  captured_handle = stream;
}

bool end_capture() {
  const std::lock_guard lock(machine().mutex);
  captured = nullptr;
  return !std::exchange(is_capture_ruined, false);
}

void check_beside_capture() {
  if (captured != nullptr && !is_relaxed) ruin_capture();
}

void enqueue(vendor::Stream stream, std::function<void(int32_t)> work, int64_t bytes) {
  const std::shared_ptr<Queue> queue = queue_of(stream);
  queue->waiting.push_back(std::move(work));
  queue->longest_chain += bytes;
}

void enqueue_launch(vendor::Stream stream, std::function<void(int32_t)> work, int64_t bytes) {
  enqueue(stream, std::move(work), bytes);
  ++machine().counters.launches;
  machine().counters.bytes_moved += bytes;
}

int64_t longest_chain(vendor::Stream stream) {
  const std::lock_guard lock(machine().mutex);
  return queue_of(stream)->longest_chain;
}

}  // namespace ferry::gpu::sim

namespace ferry::gpu::vendor {

using namespace sim;

void synchronize_device() {
  const VendorCall call(__func__, VendorCall::ends);
  if (captured != nullptr) ruin_capture();
  // Newest first, so that streams are not run in the order that hides a missing wait between them.
  const Queues all = queues();
  for (const auto &[key, queue] : std::views::reverse(all)) {
    if (queue->device == working_device()) queue->run_until(queue->queued());
  }
  call.finish();
}

Stream create_stream() {
  const VendorCall call(__func__);
  static uintptr_t last_handle = 0;
  auto *const stream = reinterpret_cast<Stream>(last_handle += 16);  // NOLINT(*-int-to-ptr)
  queues()[{stream, working_device()}] =
      std::make_shared<Queue>(Queue{.device = working_device(), .finished = 0, .waiting = {}});
  ++machine().counters.streams;
  return stream;
}

void destroy_stream(Stream stream) {
  const VendorCall call(__func__, VendorCall::ends);
  const auto found = queues().lower_bound({stream, 0});
  if (stream == nullptr || found == queues().end() || found->first.first != stream)
    fail(fmt::format("{} is no stream", stream));
  found->second->run_until(found->second->queued());
  found->second->is_destroyed = true;
  queues().erase(found);
  --machine().counters.streams;
  call.finish();
}

void synchronize_stream(Stream stream) {
  const VendorCall call(__func__, VendorCall::ends);
  const std::shared_ptr<Queue> queue = queue_of(stream);
  check_beside_capture();
  queue->run_until(queue->queued());
  call.finish();
}

void wait_for_event(Stream stream, Event event) {
  const VendorCall call(__func__);
  enqueue(stream, [mark = mark_of(event)](int32_t) { mark.reach(); });
  int64_t &chain = queue_of(stream)->longest_chain;
  chain = std::max(chain, state_of(event).mark.longest_chain);
}

bool is_capturing(Stream stream) {
  const std::lock_guard lock(machine().mutex);
  return captured != nullptr && stream == captured_handle;
}

int relax_capture_mode() {
  return std::exchange(is_relaxed, true) ? 1 : 0;
}

void restore_capture_mode(int mode) {
  is_relaxed = mode != 0;
}

Event create_event() {
  const VendorCall call(__func__);
  auto state = std::make_unique<EventState>(EventState{.device = working_device(), .mark = {}});
  machine().handles[state->device].add(state.get());
  ++machine().counters.events;
  return state.release();
}

void destroy_event(Event event) {
  const VendorCall call(__func__, VendorCall::ends);
  machine().handles[state_of(event).device].remove(event);
  delete &state_of(event);
  --machine().counters.events;
  call.finish();
}

void record_event(Event event, Stream stream) {
  const VendorCall call(__func__);
  EventState &state = state_of(event);
  const std::shared_ptr<Queue> queue = queue_of(stream);
  if (state.device != queue->device) fail("an event is recorded on another device's stream");
  state.mark = {.queue = queue, .position = queue->queued(), .longest_chain = queue->longest_chain};
  state.polls = 0;
}

bool is_complete(Event event) {
  const VendorCall call(__func__);
  check_beside_capture();
  const Queue *const queue = mark_of(event).queue.get();
  if (queue != nullptr && queue == captured) ruin_capture();
  EventState &state = state_of(event);
  if (!state.mark.is_reached() && ++state.polls >= polls_to_complete) state.mark.reach();
  return state.mark.is_reached();
}

void synchronize_event(Event event) {
  const VendorCall call(__func__, VendorCall::ends);
  check_beside_capture();
  mark_of(event).reach();
  call.finish();
}

}  // namespace ferry::gpu::vendor
