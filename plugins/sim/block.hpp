// A simulated block, and vendor::launch_blocks on it. A phase is a plain loop. Each word of shared
// memory remembers who touched it, so that a race fails every time. So do the first values of
// device memory that a launch touches.
#pragma once

#include <cstring>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <vector>

#include "gpu/blocks.hpp"
#include "sim/launch.hpp"

namespace ferry::gpu::sim {

// Fails if a real card would refuse the launch.
void check_limits(const vendor::Blocks &blocks);

class ThreadBlock {
 public:
  explicit ThreadBlock(const vendor::Blocks &blocks);

  // Lets the kernel reach these bytes of device memory.
  void allow(std::span<const std::byte> array) { arrays_.push_back(array); }

  // Moves on to another block, whose shared memory holds nothing yet.
  void start(int32_t number);

  // Backwards, since a kernel may rely on no order.
  template <class Body>
  void phase(int32_t count, const Body &body) {
    ++now_.phase;
    thread_slots += (count + threads_ - 1) / threads_ * threads_;
    for (now_.item = count - 1; now_.item >= 0; --now_.item) {
      has_worked_ = false;
      body(now_.item);
      busy_slots += has_worked_ ? 1 : 0;
    }
  }

  template <class T>
  static const T &afresh(const T &argument) {
    return argument;  // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the launch
  }

  template <class T>
  T get(int32_t i) {
    T value;
    std::memcpy(&value, touch(i * sizeof(T), sizeof(T), false), sizeof(T));
    return value;
  }

  template <class T>
  void set(int32_t i, T value) {
    std::memcpy(touch(i * sizeof(T), sizeof(T), true), &value, sizeof(T));
  }

  template <class T>
  T load(const T *from) {
    reach(from, sizeof(T), false);
    return *from;
  }

  template <class T>
  void store(T *to, T value) {
    reach(to, sizeof(T), true);
    *to = value;
  }

  int32_t index = 0;
  int64_t bytes_moved = 0;  // to and from device memory, by all blocks so far
  int64_t thread_slots = 0;
  int64_t busy_slots = 0;  // whose item touched some memory

 private:
  struct Access {
    int64_t phase = 0;
    int32_t item = 0;  // -1 if several items read the word in that phase
  };
  struct Word {
    Access read;
    Access written;
  };

  // A value is known by its first word.
  std::byte *touch(size_t offset, size_t bytes, bool writes);
  void reach(const void *address, size_t bytes, bool writes);
  void watch(const void *address, bool writes);
  [[nodiscard]] bool is_another_items(const Access &access) const;

  int64_t threads_;
  bool has_worked_ = false;
  std::vector<std::byte> shared_;
  std::vector<Word> words_;
  std::vector<std::span<const std::byte>> arrays_;
  std::pmr::monotonic_buffer_resource nodes_{size_t{1} << 19};
  std::pmr::unordered_map<const void *, Word> watched_{&nodes_};
  Access now_;
  int64_t first_phase_ = 1;  // of this block
};

}  // namespace ferry::gpu::sim

namespace ferry::gpu::vendor {

// The bytes are counted as the kernel runs. Its tables stay in the cache, so they count once.
template <class Kernel>
void launch_blocks(const Kernel &kernel, const Blocks &blocks, Stream stream) {
  const sim::VendorCall call(__func__);
  sim::check_limits(blocks);
  const auto run = [kernel, blocks](int32_t device) {
    const Kernel translated = sim::as_on_device(kernel, device);
    sim::ThreadBlock block(blocks);
    Kernel(kernel).each_pointer([&](const void *pointer) {
      if (pointer != nullptr) block.allow(sim::rest_of_block(pointer, device));
    });
    for (int32_t number = blocks.count - 1; number >= 0; --number) {
      block.start(number);
      run_block(translated, block);
    }
    sim::machine().counters.bytes_moved += block.bytes_moved;
    if (sim::machine().first_launch[0] == 0)
      sim::machine().first_launch = {block.thread_slots, block.busy_slots};
  };
  sim::enqueue_launch(stream, run, kernel.table_bytes);
}

}  // namespace ferry::gpu::vendor
