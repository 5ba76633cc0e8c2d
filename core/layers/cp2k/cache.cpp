#include "layers/cp2k/cache.hpp"

#include <algorithm>
#include <list>
#include <mutex>
#include <vector>

namespace ferry::cp2k {
namespace {

// A run alternates between a few grids, each with up to four plans, and making one costs many
// transforms. So the newest stay however large they are.
constexpr size_t always_kept = 16;
constexpr size_t most_kept = 64;
constexpr size_t most_map_entries = size_t{1} << 25;

struct Entry {
  Shape shape;
  int32_t device;
  std::shared_ptr<const Transform> transform;
  std::vector<int> map;
};

std::mutex mutex;

// Newest first. Never destroyed, so that no vendor call is made at exit.
std::list<Entry> &entries() {
  static auto &all = *new std::list<Entry>;
  return all;
}

void evict() {
  size_t kept = 0;
  size_t map_entries = 0;
  std::erase_if(entries(), [&](const Entry &entry) {
    map_entries += entry.map.size();
    return ++kept > (map_entries > most_map_entries ? always_kept : most_kept);
  });
}

}  // namespace

std::shared_ptr<const Transform> find_or_make(const Shape &shape, int32_t device,
                                              std::span<const int> map) {
  const std::lock_guard lock(mutex);
  std::list<Entry> &all = entries();
  const auto found = std::ranges::find_if(all, [&](const Entry &entry) {
    return entry.shape == shape && entry.device == device &&
           std::equal(map.data(), map.data() + map.size(), entry.map.data(),
                      entry.map.data() + entry.map.size());
  });
  if (found != all.end()) {
    all.splice(all.begin(), all, found);
  } else {
    all.push_front({.shape = shape,
                    .device = device,
                    .transform = std::make_shared<Transform>(shape, map),
                    .map = {map.begin(), map.end()}});
    evict();
  }
  return all.front().transform;
}

void clear_cache() {
  const std::lock_guard lock(mutex);
  entries().clear();
}

}  // namespace ferry::cp2k
