// Simulated streams. Work runs only when something waits for it, so a missing wait shows every
// time.
#pragma once

#include <functional>

#include "gpu/vendor.hpp"

namespace ferry::gpu::sim {

// `work` gets the stream's device, which must be the current one. Call under the machine's lock.
void enqueue(vendor::Stream stream, std::function<void(int32_t device)> work, int64_t bytes = 0);

// The same, counted as a kernel, fill or FFT.
void enqueue_launch(vendor::Stream stream, std::function<void(int32_t device)> work, int64_t bytes);

// The most bytes copied and moved along any chain of work that the stream's end must wait for. Work
// that may overlap does not add up.
int64_t longest_chain(vendor::Stream stream);

// As a reset does. Call under the machine's lock.
void drop_queues(int32_t device);

// Plays a caller who captures one stream into a graph, in the vendors' default mode. The second
// says whether the capture lasted.
void begin_capture(vendor::Stream stream);
bool end_capture();

// For a call that the vendors forbid during a capture, unless the thread's mode is relaxed. It then
// fails, and ruins the capture. Call under the machine's lock.
void check_beside_capture();

}  // namespace ferry::gpu::sim
