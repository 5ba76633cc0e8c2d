// Simulated memory. A device pointer addresses pages that fault; its bytes lie elsewhere, where
// only queued work finds them. Call these under the machine's lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace ferry::gpu::sim {

// Where the bytes of a kernel's or FFT's argument lie. Fails unless they are within one block that
// `device` can use.
std::byte *on_device(const void *pointer, size_t bytes, int32_t device);

// The same, for all the bytes from `pointer` to the end of its block.
std::span<std::byte> rest_of_block(const void *pointer, int32_t device);

// Every byte reads as part of a NaN.
void poison(void *bytes, size_t count);

// As a reset does.
void drop_blocks(int32_t device);

// Of the working device.
size_t free_bytes();

}  // namespace ferry::gpu::sim
