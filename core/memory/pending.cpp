#include "memory/pending.hpp"

#include <algorithm>
#include <vector>

#include "runtime/loss.hpp"

namespace ferry::core {
namespace {

// How far a caller may run ahead of the device, in blocks of one size.
constexpr size_t most_in_flight = 4;

// A lost device does no more work, so its blocks are free.
bool is_done(const Event &event) {
  bool is_complete = false;
  return !unless_lost(event.device(), [&] { is_complete = event.is_complete(); }) || is_complete;
}

void await(const Event &event) {
  unless_lost(event.device(), [&] { event.synchronize(); });
}

}  // namespace

auto PendingBlocks::Queue::fitting(const Request &request)
    -> std::pair<BySize::iterator, BySize::iterator> {
  const size_t most = std::max(request.largest_fit, class_bytes(size_class(request.bytes)));
  return {by_size.lower_bound({request.type, request.device, request.bytes}),
          by_size.upper_bound({request.type, request.device, most})};
}

void PendingBlocks::Queue::erase(std::list<Pending>::iterator pending) {
  by_size.erase(pending->in_sizes);
  in_order.erase(pending);
}

// All that can fail comes before the ledger changes, so that the block is then still the caller's.
void PendingBlocks::add(void *address, const ferry_stream &stream) {
  const Allocation block = ledger_.find(address);
  Queue one;
  Pending &pending = one.in_order.emplace_back();
  one.by_size.emplace(Size{block.type, block.device, block.bytes}, one.in_order.begin());
  pending.address = address;
  pending.event = std::make_shared<Event>(stream.device);
  pending.event->record(stream);
  const std::lock_guard lock(mutex_);
  Queue &queue = queues_[{stream.object, stream.device}];
  ledger_.make_pending(address);
  pending.turn = ++turns_;
  pending.in_sizes = queue.by_size.insert(one.by_size.extract(one.by_size.begin()));
  queue.in_order.splice(queue.in_order.end(), one.in_order);
  is_empty_ = false;
}

void *PendingBlocks::take(const Request &request, const ferry_stream &stream) {
  const std::lock_guard lock(mutex_);
  const auto found = queues_.find({stream.object, stream.device});
  if (found == queues_.end()) return nullptr;
  const auto [first, last] = found->second.fitting(request);
  if (first == last) return nullptr;
  const auto best = first->second;
  // One handle can mean a different stream on each thread, as cudaStreamPerThread does.
  best->event->hold_back(stream);
  void *const address = best->address;
  found->second.erase(best);
  ledger_.revive(address, request.bytes);
  return address;
}

void PendingBlocks::collect(Evicted &evicted) {
  const std::lock_guard lock(mutex_);
  for (auto &[stream, queue] : queues_) {
    // A stream finishes in order, so the first block that is still in use speaks for the rest.
    while (!queue.in_order.empty() && is_done(*queue.in_order.front().event)) {
      ledger_.finish(queue.in_order.front().address, evicted);
      queue.erase(queue.in_order.begin());
    }
  }
  std::erase_if(queues_, [](const auto &entry) { return entry.second.in_order.empty(); });
  is_empty_ = queues_.empty();
}

void PendingBlocks::wait_for_all() {
  std::vector<std::shared_ptr<Event>> events;
  {
    const std::lock_guard lock(mutex_);
    for (const auto &[stream, queue] : queues_) {
      for (const Pending &pending : queue.in_order) events.push_back(pending.event);
    }
  }
  for (const auto &event : events) await(*event);
}

void PendingBlocks::wait_if_far_ahead(const Request &request) {
  std::unique_lock lock(mutex_);
  size_t in_flight = 0;
  const Pending *oldest = nullptr;
  for (auto &[stream, queue] : queues_) {
    auto [next, last] = queue.fitting(request);
    for (size_t seen = 0; next != last && seen < most_in_flight; ++next, ++seen, ++in_flight) {
      if (oldest == nullptr || next->second->turn < oldest->turn) oldest = &*next->second;
    }
  }
  if (oldest == nullptr || in_flight < most_in_flight) return;
  const std::shared_ptr<Event> event = oldest->event;
  lock.unlock();
  await(*event);
}

void PendingBlocks::abandon() {
  for (auto &[stream, queue] : queues_) abandoned_.splice(abandoned_.end(), queue.in_order);
  queues_.clear();
  is_empty_ = true;
}

}  // namespace ferry::core
