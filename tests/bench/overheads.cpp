// What the pool and ranges cost, beside a 256-byte malloc and free, and whether unrelated blocks
// slow the pool.
#include <fmt/format.h>

#include <cstdlib>
#include <thread>

#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

constexpr int repeats = 10000;

template <class Pair>
Contender repeated(const std::string &name, const Pair &pair) {
  return {name, [=] {
            for (int i = 0; i < repeats; ++i) pair();
          }};
}

// Pairs of ferry_malloc and ferry_free that go round `sizes` sizes, each twice the last. With
// one they reuse a block. With three, and no larger peak before, the pool cannot keep them all.
double time_pairs(int sizes, int rounds) {
  int turn = 0;
  const Contender pairs = repeated("pairs", [&] {
    void *block = nullptr;
    check(ferry_malloc(&block, size_t{65536} << (turn++ % sizes), FERRY_MEMORY_UNIFIED));
    check(ferry_free(block));
  });
  return race({pairs}, rounds)["pairs"];
}

// Only a backend with devices, such as sim, leaves blocks pending. It finishes one for every 1000
// queries, so that a mere few would be gone before the timing ended.
void time_among_other_blocks(int rounds) {
  const auto allocate = [](size_t count, ferry_memtype type) {
    std::vector<void *> blocks(count);
    for (void *&block : blocks) check(ferry_malloc(&block, 256, type));
    return blocks;
  };
  const double miss = time_pairs(3, rounds);
  for (void *block : allocate(10000, FERRY_MEMORY_HOST)) check(ferry_free(block));
  fmt::print("a miss among 10000 idle blocks, over one among none:{:7.2f}x\n",
             time_pairs(3, rounds) / miss);

  const Stream stream;
  const auto hit_among = [&](const std::vector<void *> &blocks) {
    for (void *block : blocks) {
      check(ferry_memset(block, 0, 8, stream.get()));
      check(ferry_free_async(block, stream.get()));
    }
    return time_pairs(1, rounds);
  };
  const double hit = hit_among(allocate(500, FERRY_MEMORY_DEVICE));
  fmt::print("a hit among 10000 pending blocks, over one among 500:{:6.2f}x\n",
             hit_among(allocate(10000, FERRY_MEMORY_DEVICE)) / hit);
}

}  // namespace

void time_overheads(const Options &options) {
  // Real callers have threads, and glibc takes short cuts in a process that never had a second.
  std::thread([] {}).join();
  std::vector<Contender> contenders{
      repeated("glibc, 256 bytes",
               [] {
                 void *volatile block = std::malloc(256);
                 std::free(block);
               }),
      repeated("range push and pop", [] { const Range range("step"); })};
  // The peak must leave room for every size to stay in the pool.
  std::ignore = Buffer<char>(size_t{256} << 20, FERRY_MEMORY_DEVICE);
  for (size_t bytes = 256; bytes <= size_t{64} << 20; bytes *= 8) {
    contenders.push_back(repeated(fmt::format("pool, {:>8} bytes", bytes), [=] {
      void *block = nullptr;
      check(ferry_malloc(&block, bytes, FERRY_MEMORY_DEVICE));
      check(ferry_free(block));
    }));
  }
  Seconds seconds = race(contenders, 4 * options.rounds);
  for (const auto &[name, time] : seconds) {
    fmt::print("{:<22}{:7.1f} ns{:7.2f}x\n", name, 1e9 * time / repeats,
               time / seconds["glibc, 256 bytes"]);
  }
  time_among_other_blocks(options.rounds);
}

}  // namespace ferry::bench
