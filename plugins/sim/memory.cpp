#include "sim/memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <map>

#include "sim/machine.hpp"
#include "sim/queue.hpp"

namespace ferry::gpu::sim {
namespace {

struct Block {
  size_t bytes;
  ferry_memtype type;
  int32_t device;
  std::byte *contents;
};

// By the address that callers know.
using Blocks = std::map<const std::byte *, Block>;

Blocks &blocks() {
  static auto &all = *new Blocks;
  return all;
}

std::array<size_t, most_devices> used{};

const Blocks::value_type *block_holding(const void *pointer) {
  const auto *const address = static_cast<const std::byte *>(pointer);
  auto after = blocks().upper_bound(address);
  if (after == blocks().begin()) return nullptr;
  --after;
  return address < after->first + after->second.bytes ? &*after : nullptr;
}

std::byte *within(const Blocks::value_type &found, const void *pointer, size_t bytes) {
  const auto &[start, block] = found;
  const auto offset = static_cast<size_t>(static_cast<const std::byte *>(pointer) - start);
  if (bytes > block.bytes - offset) {
    fail(fmt::format("{} bytes at {} pass the end of a block of {}", bytes, pointer, block.bytes));
  }
  return block.contents + offset;
}

// One end of a copy, which is checked again when it runs: its block may be gone by then.
class End {
 public:
  End(const void *pointer, size_t bytes)
      : pointer_(pointer), bytes_(bytes), is_ours_(block_holding(pointer) != nullptr) {
    std::ignore = contents();
  }

  [[nodiscard]] void *contents() const {
    if (!is_ours_) return const_cast<void *>(pointer_);
    const auto *found = block_holding(pointer_);
    if (found == nullptr) fail(fmt::format("{} was freed before its copy ran", pointer_));
    return within(*found, pointer_, bytes_);
  }

 private:
  const void *pointer_;
  size_t bytes_;
  bool is_ours_;
};

}  // namespace

std::byte *on_device(const void *pointer, size_t bytes, int32_t device) {
  const auto *found = block_holding(pointer);
  if (found == nullptr || found->second.type == FERRY_MEMORY_PINNED) {
    fail(fmt::format("device work uses {}, which is host memory or was freed", pointer));
  }
  if (found->second.type == FERRY_MEMORY_DEVICE && found->second.device != device) {
    fail(fmt::format("work on device {} uses {}, which is on device {}", device, pointer,
                     found->second.device));
  }
  return within(*found, pointer, bytes);
}

std::span<std::byte> rest_of_block(const void *pointer, int32_t device) {
  std::byte *const first = on_device(pointer, 1, device);
  const Block &block = block_holding(pointer)->second;
  return {first, block.contents + block.bytes};
}

void poison(void *bytes, size_t count) {
  std::memset(bytes, 0xFF, count);
}

void drop_blocks(int32_t device) {
  for (auto next = blocks().begin(); next != blocks().end();) {
    const auto [address, block] = *next++;
    if (block.device == device) vendor::release(const_cast<std::byte *>(address), block.type);
  }
}

size_t free_bytes() {
  return machine().memory - std::min(machine().memory, used[working_device()]);
}

}  // namespace ferry::gpu::sim

namespace ferry::gpu::vendor {

using namespace sim;

// Unified memory counts against the device too. Pinned memory has no limit.
void *allocate(size_t bytes, ferry_memtype type) {
  const VendorCall call(__func__);
  const bool is_counted = type != FERRY_MEMORY_PINNED;
  void *contents = nullptr;
  if ((is_counted && bytes > free_bytes()) || posix_memalign(&contents, 256, bytes) != 0) {
    fail(fmt::format("device {} cannot allocate {} bytes", working_device(), bytes),
         FERRY_OUT_OF_MEMORY);
  }
  void *const address =
      type == FERRY_MEMORY_DEVICE
          ? mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
          : contents;
  if (type == FERRY_MEMORY_DEVICE && address == MAP_FAILED) {
    std::free(contents);
    fail("no address space is left for device memory", FERRY_OUT_OF_MEMORY);
  }
  poison(contents, bytes);
  const Block block{.bytes = bytes,
                    .type = type,
                    .device = working_device(),
                    .contents = static_cast<std::byte *>(contents)};
  try {
    blocks()[static_cast<std::byte *>(address)] = block;
  } catch (const std::bad_alloc &) {
    std::free(contents);
    throw;
  }
  if (is_counted) used[working_device()] += bytes;
  ++machine().counters.blocks;
  return address;
}

// It does not wait for queued work, which the vendors only may do.
void release(void *block, ferry_memtype type) {
  const VendorCall call(__func__, VendorCall::ends);
  const auto found = blocks().find(static_cast<std::byte *>(block));
  if (found == blocks().end() || found->second.type != type)
    fail(fmt::format("{} is no block of that kind", block));
  if (type != FERRY_MEMORY_PINNED) used[found->second.device] -= found->second.bytes;
  if (type == FERRY_MEMORY_DEVICE) munmap(block, found->second.bytes);
  std::free(found->second.contents);
  blocks().erase(found);
  --machine().counters.blocks;
  call.finish();
}

ferry_memtype locate(const void *pointer, int32_t &device) {
  const VendorCall call(__func__);
  const auto *found = block_holding(pointer);
  if (found == nullptr) return FERRY_MEMORY_HOST;
  device = found->second.device;
  return found->second.type;
}

void copy(void *to, const void *from, size_t bytes, Stream stream) {
  const VendorCall call(__func__);
  enqueue(
      stream,
      [target = End(to, bytes), source = End(from, bytes), bytes](int32_t) {
        std::memcpy(target.contents(), source.contents(), bytes);
      },
      static_cast<int64_t>(bytes));
  machine().counters.bytes_copied += static_cast<int64_t>(bytes);
}

void fill(void *to, int32_t value, size_t bytes, Stream stream) {
  const VendorCall call(__func__);
  on_device(to, bytes, working_device());
  enqueue_launch(
      stream, [=](int32_t device) { std::memset(on_device(to, bytes, device), value, bytes); },
      static_cast<int64_t>(bytes));
}

}  // namespace ferry::gpu::vendor
