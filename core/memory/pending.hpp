// Blocks that were freed on a stream, until its work from before the free is complete. No
// call takes longer for the number of blocks that are waiting, only for the number of their
// streams.
#pragma once

#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <tuple>

#include "memory/ledger.hpp"
#include "runtime/stream.hpp"

namespace ferry::core {

class PendingBlocks {
 public:
  explicit PendingBlocks(Ledger &ledger) : ledger_(ledger) {}

  [[nodiscard]] bool is_empty() const { return is_empty_.load(std::memory_order_relaxed); }

  void add(void *address, const ferry_stream &stream);

  // The smallest block that fits and that only `stream` is using, now live. Or null.
  void *take(const Request &request, const ferry_stream &stream);

  // Makes the finished ones idle.
  void collect(Evicted &evicted);

  // These wait with no lock held. The second waits for an old block that fits, if several do: a
  // loop that allocates and frees on a busy stream would otherwise fill the device.
  void wait_for_all();
  void wait_if_far_ahead(const Request &request);

  // In a child of fork, whose parent owns the events.
  void abandon();

  std::mutex &mutex() { return mutex_; }

 private:
  struct Pending;
  using Size = std::tuple<ferry_memtype, int32_t, size_t>;  // the kind, the device and the bytes
  using BySize = std::multimap<Size, std::list<Pending>::iterator>;

  struct Pending {
    void *address = nullptr;
    uint64_t turn = 0;  // among all frees
    std::shared_ptr<Event> event;
    BySize::iterator in_sizes;
  };

  // The blocks of one stream.
  struct Queue {
    // The range of `by_size` that can serve the request: smallest first, then oldest first.
    [[nodiscard]] std::pair<BySize::iterator, BySize::iterator> fitting(const Request &request);
    void erase(std::list<Pending>::iterator pending);

    std::list<Pending> in_order;
    BySize by_size;
  };

  using Queues = std::map<std::pair<void *, int32_t>, Queue>;  // by stream and device

  Ledger &ledger_;
  std::mutex mutex_;  // taken before the ledger's lock
  Queues queues_;
  std::list<Pending> abandoned_;
  uint64_t turns_ = 0;
  std::atomic<bool> is_empty_{true};
};

}  // namespace ferry::core
