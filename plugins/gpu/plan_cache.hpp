// Vendor FFT plans, shared by all of ferry's plans through a bounded least-recently-used cache.
#pragma once

#include "gpu/vendor.hpp"

namespace ferry::gpu {

inline constexpr size_t most_idle_plans = 32;

// Queues one batch, in parts if the vendor needs that, with a work area from the pool. `stream` is
// the table's object. A vendor may run out of memory after it has written to the output. If the
// core could then not start again, as in place, unset `is_repeatable`, and that is a plain failure.
void run_cached_fft(const vendor::FftShape &shape, bool forward, const void *input, void *output,
                    void *stream, bool is_repeatable = true);

// Throws FERRY_UNSUPPORTED if the vendor has no FFT that can be trusted on the current device.
void require_vendors_fft();

void drop_idle_plans() noexcept;

}  // namespace ferry::gpu
