// vendor::launch for the simulator.
#pragma once

#include "sim/machine.hpp"
#include "sim/memory.hpp"
#include "sim/queue.hpp"

namespace ferry::gpu::vendor {

// Backwards, since a kernel may rely on no order.
template <class Kernel>
void launch(const Kernel &kernel, int64_t count, Stream stream) {
  const sim::Call call(__func__);
  if (count < 1) sim::fail("a kernel is launched on no threads");
  const auto run = [kernel, count](int32_t device) {
    Kernel translated = kernel;
    translated.each_pointer([&]<class T>(T *&pointer) {
      if (pointer != nullptr) pointer = reinterpret_cast<T *>(sim::on_device(pointer, 1, device));
    });
    for (int64_t i = count - 1; i >= 0; --i) translated(i);
  };
  if constexpr (requires { kernel.bytes_moved(); }) {
    sim::enqueue_launch(stream, run, kernel.bytes_moved());
  } else {
    sim::enqueue_launch(stream, run, 32 * count);
  }
}

}  // namespace ferry::gpu::vendor
