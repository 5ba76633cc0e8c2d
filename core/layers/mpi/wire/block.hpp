// The blocks that a call borrows from the pool.
#pragma once

#include <cstddef>
#include <memory>

#include "ferry/memory.h"

namespace ferry::mpi {

// Work on the block may still be queued, if a call failed.
struct FreeAfter {
  ferry_stream *stream = nullptr;
  void operator()(std::byte *block) const;
};
using Block = std::unique_ptr<std::byte, FreeAfter>;

Block allocate(int64_t bytes, ferry_memtype type, int32_t device, ferry_stream *stream);

ferry_memtype memtype_of(const void *pointer);

}  // namespace ferry::mpi
