// For a backend whose allocator neither aligns to 256 bytes nor knows its own pointers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "toolkit/fork.hpp"

namespace ferry::toolkit {

// Ask the allocator for this much more than the block needs.
inline constexpr size_t alignment_slack = 255;

// One lock serves all the blocks of a plugin.
inline constinit std::mutex blocks_mutex;
inline const bool blocks_survive_fork = hold_across_fork<blocks_mutex>();

// Live blocks, each with the backend's own record of it.
template <class Record>
class Blocks {
 public:
  // Returns the aligned block within the allocation.
  void *add(void *allocation, size_t bytes, const Record &record) {
    const size_t skip = -reinterpret_cast<uintptr_t>(allocation) & alignment_slack;
    std::byte *const block = static_cast<std::byte *>(allocation) + skip;
    const std::lock_guard lock(blocks_mutex);
    by_end_.emplace(reinterpret_cast<uintptr_t>(block) + bytes, Entry{bytes, record});
    return block;
  }

  Record remove(const void *block, size_t bytes) {
    const uintptr_t end = reinterpret_cast<uintptr_t>(block) + bytes;
    const std::lock_guard lock(blocks_mutex);
    const Record record = by_end_.at(end).record;
    by_end_.erase(end);
    return record;
  }

  // Interior pointers too.
  std::optional<Record> find(const void *pointer) {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const std::lock_guard lock(blocks_mutex);
    const auto found = by_end_.upper_bound(address);
    if (found == by_end_.end() || found->first - address > found->second.bytes) return std::nullopt;
    return found->second.record;
  }

  template <class Predicate>
  size_t bytes_where(const Predicate &counts) {
    size_t sum = 0;
    const std::lock_guard lock(blocks_mutex);
    for (const auto &[end, entry] : by_end_) sum += counts(entry.record) ? entry.bytes : 0;
    return sum;
  }

 private:
  struct Entry {
    size_t bytes;
    Record record;
  };

  std::map<uintptr_t, Entry> by_end_;
};

}  // namespace ferry::toolkit
