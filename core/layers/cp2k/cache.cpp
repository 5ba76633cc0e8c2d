#include "layers/cp2k/cache.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "toolkit/cache_bound.hpp"
#include "toolkit/fork.hpp"

namespace ferry::cp2k {
namespace {

constexpr size_t most_kept = 64;

struct Cached {
  Cached(const Shape &shape, std::span<const int> given)
      : n(shape.n), transform(shape, given), map(given.begin(), given.end()) {}

  // An entry of a map is kept here, and about three times more in the plan's tables.
  [[nodiscard]] int64_t table_bytes() const {
    return (16 * std::ssize(map)) + toolkit::fft_table_bytes(n);
  }

  std::array<int64_t, 3> n;
  Transform transform;
  std::vector<int> map;
};

// By shape and device. The map is no part of the key, so that a call reads it only once.
using Cache = toolkit::Lru<std::pair<Shape, int32_t>, std::shared_ptr<const Cached>>;

// Plans are made and destroyed outside it.
constinit std::mutex mutex;
const bool survives_fork = toolkit::hold_across_fork<mutex>();

// Never destroyed, so that no vendor call is made at exit.
Cache &cache = *new Cache;

}  // namespace

std::shared_ptr<const Transform> find_or_make(const Shape &shape, int32_t device,
                                              std::span<const int> map) {
  const auto has_the_map = [&](const auto &cached) {
    return std::equal(map.data(), map.data() + map.size(), cached->map.data(),
                      cached->map.data() + cached->map.size());
  };
  {
    const std::lock_guard lock(mutex);
    if (const auto *found = cache.find(std::pair(shape, device), has_the_map))
      return {*found, &(*found)->transform};
  }
  const auto made = std::make_shared<const Cached>(shape, map);
  Cache::Entries dropped;
  const std::lock_guard lock(mutex);
  cache.add({shape, device}, made);
  dropped = toolkit::take_surplus(cache, most_kept);
  return {made, &made->transform};
}

void clear_cache() {
  Cache::Entries dropped;
  const std::lock_guard lock(mutex);
  dropped = cache.take_beyond(0);
}

}  // namespace ferry::cp2k
