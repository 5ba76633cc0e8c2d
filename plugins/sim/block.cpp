#include "sim/block.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ferry::gpu::sim {
namespace {

constexpr size_t word_bytes = 4;

// Enough for the whole of a small launch, and for the first blocks of a large one.
constexpr size_t most_watched = 4096;

}  // namespace

void check_limits(const vendor::Blocks &blocks) {
  if (blocks.count < 1) fail("a kernel is launched on no blocks");
  if (blocks.threads < 1 || blocks.threads > vendor::most_threads)
    fail(fmt::format("a block has {} threads, and the limit is {}", blocks.threads,
                     vendor::most_threads));
  if (blocks.shared_bytes > vendor::most_shared_bytes()) {
    fail(fmt::format("a block asks for {} bytes of shared memory, and the limit is {}",
                     blocks.shared_bytes, vendor::most_shared_bytes()));
  }
}

ThreadBlock::ThreadBlock(const vendor::Blocks &blocks)
    : threads_(blocks.threads),
      shared_(blocks.shared_bytes),
      words_(blocks.shared_bytes / word_bytes) {}

void ThreadBlock::start(int32_t number) {
  index = number;
  first_phase_ = now_.phase + 1;
}

bool ThreadBlock::is_another_items(const Access &access) const {
  return access.phase == now_.phase && access.item != now_.item;
}

std::byte *ThreadBlock::touch(size_t offset, size_t bytes, bool writes) {
  const auto refuse = [&](const char *fault) {
    fail(fmt::format("item {} of phase {} {} byte {} of shared memory, {}", now_.item,
                     now_.phase - first_phase_, writes ? "writes" : "reads", offset, fault));
  };
  if (offset >= shared_.size() || bytes > shared_.size() - offset) refuse("which is past its end");
  has_worked_ = true;
  Word &word = words_[offset / word_bytes];
  if (is_another_items(word.written)) refuse("which another item writes in the same phase");
  if (writes) {
    if (is_another_items(word.read)) refuse("which another item reads in the same phase");
    word.written = now_;
  } else {
    if (word.written.phase < first_phase_) refuse("which its block has not written");
    word.read = {.phase = now_.phase, .item = is_another_items(word.read) ? -1 : now_.item};
  }
  return shared_.data() + offset;
}

// Every size is a power of two.
void ThreadBlock::reach(const void *address, size_t bytes, bool writes) {
  if ((reinterpret_cast<uintptr_t>(address) & (bytes - 1)) != 0)
    fail(fmt::format("a kernel moves {} bytes at once, at an address that is not aligned to them",
                     bytes));
  const auto holds_it = [&](std::span<const std::byte> array) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(array.data());
    return offset < array.size() && bytes <= array.size() - offset;
  };
  if (std::ranges::none_of(arrays_, holds_it))
    fail(fmt::format("a kernel {} device memory outside its arrays", writes ? "writes" : "reads"));
  has_worked_ = true;
  watch(address, writes);
  bytes_moved += static_cast<int64_t>(bytes);
}

// No barrier orders two blocks, so they are rivals in every phase.
void ThreadBlock::watch(const void *address, bool writes) {
  if (watched_.size() >= most_watched && !watched_.contains(address)) return;
  Word &word = watched_[address];
  const auto is_another_blocks = [&](const Access &access) {
    return access.phase > 0 && access.phase < first_phase_;
  };
  const auto refuse_rival = [&](const Access &access, const char *verb) {
    if (!is_another_blocks(access) && !is_another_items(access)) return;
    fail(fmt::format("item {} of phase {} {} device memory which another {} {}", now_.item,
                     now_.phase - first_phase_, writes ? "writes" : "reads",
                     is_another_blocks(access) ? "block" : "item", verb));
  };
  refuse_rival(word.written, "writes");
  if (writes) {
    refuse_rival(word.read, "reads");
    word.written = now_;
  } else if (!is_another_blocks(word.read)) {
    word.read = {.phase = now_.phase, .item = is_another_items(word.read) ? -1 : now_.item};
  }
}

}  // namespace ferry::gpu::sim

namespace ferry::gpu::vendor {

int32_t threads_in_wave() {
  return sim::machine().wave;
}

size_t most_shared_bytes() {
  return sim::machine().shared_bytes;
}

}  // namespace ferry::gpu::vendor
