#include "layers/mpi/bands/memory.hpp"

#include <atomic>
#include <mutex>

#include "toolkit/fork.hpp"
#include "toolkit/lru.hpp"

namespace ferry::mpi {
namespace {

using Kept = toolkit::Lru<const void *, std::shared_ptr<Reserved>>;

constinit std::mutex mutex;
const bool survives_fork = toolkit::hold_across_fork<mutex>();

// Never destroyed: no vendor call may come from a static destructor.
constinit Kept *kept = nullptr;
constinit std::atomic<int64_t> spent{0};

}  // namespace

Reserved::Reserved(int64_t size) : bytes(size) {
  spent += bytes;
}

Reserved::~Reserved() {
  spent -= bytes;
}

// Plans are destroyed outside the lock.
std::shared_ptr<Reserved> reserve(const void *owner, int64_t bytes, int64_t bound) {
  Kept::Entries dropped;
  const std::lock_guard lock(mutex);
  if (kept == nullptr) kept = new Kept;
  if (const auto *const known = kept->find(owner)) return *known;
  int64_t excess = spent + bytes - bound;
  dropped = kept->take_oldest_while([&](const std::shared_ptr<Reserved> &entry) {
    if (excess <= 0 || entry.use_count() > 1) return false;
    excess -= entry->bytes;
    return true;
  });
  if (excess > 0) return nullptr;
  auto room = std::make_shared<Reserved>(bytes);
  if (owner != nullptr) kept->add(owner, room);
  return room;
}

void forget_tables(const void *owner) noexcept {
  Kept::Entries dropped;
  const std::lock_guard lock(mutex);
  if (kept != nullptr) dropped = kept->take(owner);
}

}  // namespace ferry::mpi
