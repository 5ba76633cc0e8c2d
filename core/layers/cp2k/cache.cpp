#include "layers/cp2k/cache.hpp"

#include <algorithm>
#include <list>
#include <mutex>
#include <vector>

#include "toolkit/cache_bound.hpp"
#include "toolkit/fork.hpp"

namespace ferry::cp2k {
namespace {

constexpr size_t most_kept = 64;

struct Entry {
  // An entry of a map is kept here, and about three times more in the plan's tables.
  [[nodiscard]] int64_t bytes() const {
    return (16 * std::ssize(map)) + toolkit::fft_table_bytes(shape.n);
  }

  Shape shape;
  int32_t device;
  std::shared_ptr<const Transform> transform;
  std::vector<int> map;
};
using Entries = std::list<Entry>;

// Plans are made and destroyed outside it.
constinit std::mutex mutex;
const bool survives_fork = toolkit::hold_across_fork<mutex>();

// Newest first. Never destroyed, so that no vendor call is made at exit.
Entries &entries = *new Entries;

}  // namespace

std::shared_ptr<const Transform> find_or_make(const Shape &shape, int32_t device,
                                              std::span<const int> map) {
  {
    const std::lock_guard lock(mutex);
    const auto found = std::ranges::find_if(entries, [&](const Entry &entry) {
      return entry.shape == shape && entry.device == device &&
             std::equal(map.data(), map.data() + map.size(), entry.map.data(),
                        entry.map.data() + entry.map.size());
    });
    if (found != entries.end()) {
      entries.splice(entries.begin(), entries, found);
      return found->transform;
    }
  }
  Entries outside;
  outside.push_back({.shape = shape,
                     .device = device,
                     .transform = std::make_shared<Transform>(shape, map),
                     .map = {map.begin(), map.end()}});
  const std::lock_guard lock(mutex);
  entries.splice(entries.begin(), outside);
  outside.splice(outside.end(), entries, toolkit::end_of_kept(entries, most_kept, &Entry::bytes),
                 entries.end());
  return entries.front().transform;
}

void clear_cache() {
  Entries dropped;
  const std::lock_guard lock(mutex);
  dropped.swap(entries);
}

}  // namespace ferry::cp2k
