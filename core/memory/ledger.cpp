#include "memory/ledger.hpp"

#ifdef FERRY_ASAN
#include <sanitizer/asan_interface.h>
#endif

#include <algorithm>
#include <mutex>
#include <utility>

#include "runtime/error.hpp"
#include "runtime/runtime.hpp"

namespace ferry::core {
namespace {

// Lets AddressSanitizer see uses of idle blocks, and of the bytes past a request.
void expose([[maybe_unused]] const Allocation &block, [[maybe_unused]] size_t bytes) {
#ifdef FERRY_ASAN
  if (block.type == FERRY_MEMORY_DEVICE && runtime().has_devices) return;
  ASAN_POISON_MEMORY_REGION(block.address, block.bytes);
  ASAN_UNPOISON_MEMORY_REGION(block.address, bytes);
#endif
}

}  // namespace

inline Allocation Ledger::allocation_of(const Block &block) {
  return {.address = block.address,
          .bytes = block.bytes,
          .type = block.arena->type,
          .device = block.arena->device};
}

inline Ledger::Arena &Ledger::arena_of(const Request &request) {
  const size_t index = (static_cast<size_t>(request.device) * stats_.size()) + request.type;
  if (index >= arenas_.size() || !arenas_[index]) [[unlikely]] {
    arenas_.resize(std::max(arenas_.size(), index + 1));
    arenas_[index] = std::make_unique<Arena>();
    arenas_[index]->type = request.type;
    arenas_[index]->device = request.device;
  }
  return *arenas_[index];
}

inline Ledger::Block &Ledger::live_block(void *address) {
  Block *block = latest_;
  if (block == nullptr || block->address != address) {
    const auto found = blocks_.find(address);
    block = found != blocks_.end() ? found->second.get() : nullptr;
  }
  if (block == nullptr || !block->live) {
    refuse("{} is not a live block. Free each pointer from ferry_malloc once, and unchanged.",
           address);
  }
  return *block;
}

inline void Ledger::hand_out(Block &block, size_t bytes) {
  Arena &arena = *block.arena;
  ferry_pool_stats &stats = stats_[arena.type];
  const size_t more = bytes - block.requested;
  arena.requested += more;
  arena.peak_requested = std::max(arena.peak_requested, arena.requested);
  stats.in_use += more;
  stats.peak = std::max(stats.peak, stats.in_use);
  block.requested = bytes;
  block.live = true;
  latest_ = &block;
  expose(allocation_of(block), bytes);
}

inline void Ledger::make_idle(Block &block, Evicted &evicted) {
  Arena &arena = *block.arena;
  const size_t requested = std::exchange(block.requested, 0);
  arena.requested -= requested;
  stats_[arena.type].in_use -= requested;
  block.live = false;
  block.idle_since = ++idle_clock_;
  arena.idle[block.size_class].push(&block);
  arena.idle_by_age.push(&block);
  idle_bytes_ += block.bytes;
  expose(allocation_of(block), 0);
  if (idle_bytes_ <= idle_limit_ && !block.is_retired) [[likely]]
    return;
  // A block that can never be kept does not push the others out.
  if (block.bytes > idle_limit_ || block.is_retired) evict(block, evicted);
  evict_down_to(idle_limit_, evicted);
}

inline void Ledger::leave_idle(Block &block) {
  Arena &arena = *block.arena;
  arena.idle[block.size_class].erase(&block);
  arena.idle_by_age.erase(&block);
  idle_bytes_ -= block.bytes;
}

void Ledger::evict(Block &block, Evicted &evicted) {
  expose(allocation_of(block), block.bytes);
  leave_idle(block);
  block.arena->held -= block.bytes;
  stats_[block.arena->type].held -= block.bytes;
  latest_ = nullptr;
  evicted.blocks_.push(blocks_.extract(block.address).mapped().release());
}

Allocation Evicted::take() {
  const std::unique_ptr<Ledger::Block> block(blocks_.oldest());
  blocks_.erase(block.get());
  return Ledger::allocation_of(*block);
}

// Oldest first, from all arenas.
void Ledger::evict_down_to(size_t idle_bytes, Evicted &evicted) {
  while (idle_bytes_ > idle_bytes) {
    Block *oldest = nullptr;
    for (const std::unique_ptr<Arena> &arena : arenas_) {
      Block *const block = arena ? arena->idle_by_age.oldest() : nullptr;
      if (block != nullptr && (oldest == nullptr || block->idle_since < oldest->idle_since)) {
        oldest = block;
      }
    }
    if (oldest == nullptr) return;
    evict(*oldest, evicted);
  }
}

// Evicts until the arena, with `new_bytes` more, holds at most 1.5 times `peak`.
void Ledger::keep_bound(Arena &arena, size_t new_bytes, size_t peak, Evicted &evicted) {
  while (arena.idle_by_age.oldest() != nullptr && arena.held + new_bytes > peak + (peak / 2)) {
    evict(*arena.idle_by_age.oldest(), evicted);
  }
}

void *Ledger::take(const Request &request, Evicted &evicted) {
  const size_t least = size_class(request.bytes);
  const std::lock_guard guard(lock_);
  Arena &arena = arena_of(request);
  Block *fit = arena.idle[least].newest();
  for (size_t index = least + 1;
       fit == nullptr && index < size_classes && class_bytes(index) <= request.largest_fit;
       ++index) {
    fit = arena.idle[index].newest();
  }
  if (fit != nullptr) {
    leave_idle(*fit);
    // Scratch that borrows a much larger block answers for most of it, or the bound would not hold.
    const bool is_borrowed =
        fit->size_class > least && fit->bytes > request.bytes + (request.bytes / 3);
    hand_out(*fit, is_borrowed ? fit->bytes - (fit->bytes / 4) : request.bytes);
    return fit->address;
  }
  const size_t peak = std::max(arena.peak_requested, arena.requested + request.bytes);
  keep_bound(arena, class_bytes(least), peak, evicted);
  return nullptr;
}

void Ledger::add(void *address, const Request &request, Evicted &evicted) {
  const std::lock_guard guard(lock_);
  Arena &arena = arena_of(request);
  Block &block = *blocks_.emplace(address, std::make_unique<Block>()).first->second;
  block.address = address;
  block.size_class = size_class(request.bytes);
  block.bytes = class_bytes(block.size_class);
  block.arena = &arena;
  block.arena->held += block.bytes;
  stats_[request.type].held += block.bytes;
  ++stats_[request.type].allocations;
  hand_out(block, request.bytes);
  keep_bound(*block.arena, 0, block.arena->peak_requested, evicted);
}

Allocation Ledger::find(void *address) {
  const std::lock_guard guard(lock_);
  return allocation_of(live_block(address));
}

void Ledger::free(void *address, Evicted &evicted) {
  const std::lock_guard guard(lock_);
  make_idle(live_block(address), evicted);
}

void Ledger::make_pending(void *address) {
  const std::lock_guard guard(lock_);
  live_block(address).live = false;
}

void Ledger::finish(void *address, Evicted &evicted) {
  const std::lock_guard guard(lock_);
  make_idle(*blocks_.at(address), evicted);
}

// Queued work may still use all of the earlier request.
void Ledger::revive(void *address, size_t bytes) {
  const std::lock_guard guard(lock_);
  Block &block = *blocks_.at(address);
  hand_out(block, std::max(bytes, block.requested));
}

void Ledger::evict_all(Evicted &evicted) {
  const std::lock_guard guard(lock_);
  evict_down_to(0, evicted);
}

void Ledger::retire_device_blocks() {
  const std::lock_guard guard(lock_);
  for (const auto &[address, block] : blocks_)
    block->is_retired = block->arena->type != FERRY_MEMORY_HOST;
}

ferry_pool_stats Ledger::stats(ferry_memtype type) {
  const std::lock_guard guard(lock_);
  return stats_[type];
}

}  // namespace ferry::core
