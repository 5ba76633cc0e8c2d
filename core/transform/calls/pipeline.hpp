// One attempt at a batch: each part is loaded, computed and stored.
#pragma once

#include "transform/calls/execute.hpp"

namespace ferry::core {

// Both run the kernel on parts of at most `most` fields, after shared operands have been staged.
// Each field that is done counts in `done`, after a lack of memory too.
void run_in_turn(const Call &call, const Needs &needs, const Kernel &kernel, int64_t most,
                 int64_t &done);

// For a device that works on host arrays. One part's upload, another's kernels and a third's
// download run together. Pageable arrays go through pinned buffers.
void run_overlapped(const Call &call, const Needs &needs, const Kernel &kernel, int64_t most,
                    int64_t &done);

}  // namespace ferry::core
