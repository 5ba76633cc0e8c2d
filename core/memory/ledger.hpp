// The pool's bookkeeping. It never calls the backend, so its lock is held only briefly.
//
// A block is live (a caller has it), pending (freed, but a stream may still be using it) or idle.
// Each kind of memory on each device is an arena, which holds at most 1.5 times the most that was
// ever asked of it at once. Idle blocks are evicted, oldest first, to keep to that and to the
// limit.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "ferry/pool.h"
#include "memory/brief_lock.hpp"
#include "memory/chain.hpp"
#include "memory/size_class.hpp"

namespace ferry::core {

struct Request {
  size_t bytes;
  ferry_memtype type;
  int32_t device;      // 0 for host memory
  size_t largest_fit;  // of a block that may be reused
};

// A block as the backend knows it.
struct Allocation {
  void *address;
  size_t bytes;
  ferry_memtype type;
  int32_t device;
};

class Evicted;

class Ledger {
 public:
  explicit Ledger(size_t idle_limit) : idle_limit_(idle_limit) {}

  // An idle block, now live. Or null, after making room for a new one.
  void *take(const Request &request, Evicted &evicted);

  // Makes room again, since other threads may have added blocks after `take` did.
  void add(void *address, const Request &request, Evicted &evicted);

  // These three refuse an address that is not live.
  [[nodiscard]] Allocation find(void *address);
  void free(void *address, Evicted &evicted);
  void make_pending(void *address);

  // A pending block becomes idle, or live again.
  void finish(void *address, Evicted &evicted);
  void revive(void *address, size_t bytes);

  void evict_all(Evicted &evicted);

  // No block that a device has a part in will be used again, once it is idle.
  void retire_device_blocks();

  [[nodiscard]] ferry_pool_stats stats(ferry_memtype type);

  BriefLock &lock() { return lock_; }

 private:
  friend class Evicted;
  struct Arena;

  struct Block {
    void *address = nullptr;
    size_t size_class = 0;
    size_t bytes = 0;
    size_t requested = 0;     // counted as in use until the block is idle
    uint64_t idle_since = 0;  // by the count of blocks that have become idle
    Arena *arena = nullptr;
    bool live = true;
    bool is_retired = false;
    Links<Block> in_bin;
    Links<Block> in_age;
  };

  struct Arena {
    ferry_memtype type = FERRY_MEMORY_HOST;
    int32_t device = 0;
    size_t held = 0;
    size_t requested = 0;
    size_t peak_requested = 0;
    std::array<Chain<Block, &Block::in_bin>, size_classes> idle;
    Chain<Block, &Block::in_age> idle_by_age;
  };

  static Allocation allocation_of(const Block &block);
  Arena &arena_of(const Request &request);
  Block &live_block(void *address);
  void hand_out(Block &block, size_t bytes);
  void make_idle(Block &block, Evicted &evicted);
  void leave_idle(Block &block);
  void evict(Block &block, Evicted &evicted);
  void evict_down_to(size_t idle_bytes, Evicted &evicted);
  void keep_bound(Arena &arena, size_t new_bytes, size_t peak, Evicted &evicted);

  BriefLock lock_;
  size_t idle_limit_;
  size_t idle_bytes_ = 0;
  std::unordered_map<void *, std::unique_ptr<Block>> blocks_;
  Block *latest_ = nullptr;  // handed out last, and so the likeliest to be freed next
  std::vector<std::unique_ptr<Arena>> arenas_;
  uint64_t idle_clock_ = 0;
  std::array<ferry_pool_stats, 4> stats_{};  // by type
};

// The blocks that the caller must now give back. It allocates nothing, so freeing cannot fail.
class Evicted {
 public:
  [[nodiscard]] bool is_empty() const { return blocks_.oldest() == nullptr; }
  Allocation take();

 private:
  friend class Ledger;
  Chain<Ledger::Block, &Ledger::Block::in_age> blocks_;
};

}  // namespace ferry::core
