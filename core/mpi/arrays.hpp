// The caller's arrays and their checks, and the blocks that a call borrows from the pool.
#pragma once

#include <cstddef>
#include <memory>

#include "ferry/memory.h"

namespace ferry::mpi {

// `count` fields of `size` elements each. An element is `width` reals: 1, or 2 if it is complex.
struct Array {
  const char *name;
  const void *data;
  int64_t size;
  int64_t width;
  int64_t real_bytes;
  int64_t count = 1;
  int64_t distance = 0;

  [[nodiscard]] int64_t field_bytes() const { return size * width * real_bytes; }

  // Only outputs are written through the result.
  [[nodiscard]] std::byte *field(int64_t index) const {
    if (size == 0) return nullptr;
    return static_cast<std::byte *>(const_cast<void *>(data)) +
           (index * distance * width * real_bytes);
  }
};

// Refuses an array that is null, misaligned or badly spaced, unless it is empty.
void check_array(const Array &array);

// These take checked arrays. The second lets the output be the input itself.
void check_apart(const Array &one, const Array &other);
void check_apart_or_same(const Array &input, const Array &output);

// Work on the block may still be queued, if a call failed.
struct FreeAfter {
  ferry_stream *stream = nullptr;
  void operator()(std::byte *block) const;
};
using Block = std::unique_ptr<std::byte, FreeAfter>;

Block allocate(int64_t bytes, ferry_memtype type, int32_t device, ferry_stream *stream);

ferry_memtype memtype_of(const void *pointer);

}  // namespace ferry::mpi
