// The pool behind ferry_malloc and all scratch, over whichever allocator the table holds.
#pragma once

#include <cstddef>

#include "ferry/pool.h"
#include "runtime/stream.hpp"

namespace ferry::core::pool {

void *allocate(size_t bytes, ferry_memtype type, int32_t device);

// For the length of one call. It may borrow a much larger idle block, and a pending one that only
// `stream` is using.
void *allocate_scratch(size_t bytes, ferry_memtype type, const ferry_stream &stream);

void free(void *block);

// Waits for the block's device first.
void free_when_idle(void *block);

// A null stream is the default stream of the block's device.
void free_after(void *block, const ferry_stream *stream);

// Makes idle the blocks whose streams are done with them.
void collect_finished();

// Pageable scratch is idle at once, since work on pageable memory is synchronous.
void free_scratch(void *block, void *stream) noexcept;

void add_reclaimer(void (*reclaim)(void *), void *context);

// Empties the caches, and gives every idle block back. The second waits for pending blocks first.
void shed();
void trim();

// How often the caller has reset a device. After each time, this lets go of what the reset has
// destroyed, so call it with no lock held.
uint64_t notice_resets(int32_t device);
// Its latest answer.
uint64_t resets_noticed(int32_t device);

// A wait in free_scratch may be the only one to hear that the work on the scratch has failed. The
// first of these throws if one has failed on this thread since either was last called.
void check_scratch_waits();
void forget_scratch_waits();

ferry_pool_stats stats(ferry_memtype type);

}  // namespace ferry::core::pool

namespace ferry::core {

class Scratch {
 public:
  Scratch(size_t bytes, ferry_memtype type, const ferry_stream &stream)
      : block_(pool::allocate_scratch(bytes, type, stream)), stream_(stream.object) {}
  ~Scratch() { pool::free_scratch(block_, stream_); }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  [[nodiscard]] std::byte *data() const { return static_cast<std::byte *>(block_); }

 private:
  void *block_;
  void *stream_;
};

}  // namespace ferry::core
