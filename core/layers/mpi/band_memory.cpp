#include "layers/mpi/band_memory.hpp"

#include <list>
#include <mutex>

#include "toolkit/fork.hpp"

namespace ferry::mpi {
namespace {

using Entries = std::list<std::shared_ptr<Reserved>>;

constinit std::mutex mutex;
const bool survives_fork = toolkit::hold_across_fork<mutex>();

// The latest use comes first. Never destroyed: no vendor call may come from a static destructor.
constinit Entries *entries = nullptr;

Entries::iterator find(const void *owner) {
  return std::ranges::find(*entries, owner, &Reserved::owner);
}

}  // namespace

// Plans are destroyed outside the lock.
std::shared_ptr<Reserved> reserve(const void *owner, int64_t bytes, int64_t bound) {
  Entries dropped;
  const std::lock_guard lock(mutex);
  if (entries == nullptr) entries = new Entries;
  if (const auto known = find(owner); owner != nullptr && known != entries->end()) {
    entries->splice(entries->begin(), *entries, known);
    return *known;
  }
  entries->remove_if([](const auto &entry) { return entry.use_count() == 1 && !entry->tables; });
  int64_t in_use = bytes;
  for (const auto &entry : *entries) in_use += entry.use_count() > 1 ? entry->bytes : 0;
  if (in_use > bound) return nullptr;
  for (auto next = entries->begin(); next != entries->end();) {
    const auto entry = next++;
    if (entry->use_count() > 1) continue;
    in_use += (*entry)->bytes;
    if (in_use > bound) dropped.splice(dropped.end(), *entries, entry);
  }
  return entries->emplace_front(std::make_shared<Reserved>(Reserved{owner, bytes}));
}

void forget_tables(const void *owner) noexcept {
  Entries dropped;
  const std::lock_guard lock(mutex);
  if (entries != nullptr && find(owner) != entries->end())
    dropped.splice(dropped.end(), *entries, find(owner));
}

}  // namespace ferry::mpi
