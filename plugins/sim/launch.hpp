// vendor::launch for the simulator.
#pragma once

#include "sim/machine.hpp"
#include "sim/memory.hpp"
#include "sim/queue.hpp"

namespace ferry::gpu::sim {

// The kernel with each pointer turned to where its bytes lie.
template <class Kernel>
Kernel as_on_device(Kernel kernel, int32_t device) {
  kernel.each_pointer([&]<class T>(T *&pointer) {
    if (pointer != nullptr) pointer = reinterpret_cast<T *>(on_device(pointer, 1, device));
  });
  return kernel;
}

}  // namespace ferry::gpu::sim

namespace ferry::gpu::vendor {

// Backwards, since a kernel may rely on no order.
template <class Kernel>
void launch(const Kernel &kernel, int64_t count, Stream stream) {
  const sim::VendorCall call(__func__);
  if (count < 1) sim::fail("a kernel is launched on no threads");
  const auto run = [kernel, count](int32_t device) {
    const Kernel translated = sim::as_on_device(kernel, device);
    for (int64_t i = count - 1; i >= 0; --i) translated(i);
  };
  if constexpr (requires { kernel.bytes_moved(); }) {
    sim::enqueue_launch(stream, run, kernel.bytes_moved());
  } else {
    sim::enqueue_launch(stream, run, 32 * count);
  }
}

}  // namespace ferry::gpu::vendor
