#include "memory/pool.hpp"

#include <malloc.h>
#include <pthread.h>

#include <mutex>
#include <optional>
#include <vector>

#include "memory/ledger.hpp"
#include "memory/location.hpp"
#include "memory/pending.hpp"
#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"

namespace ferry::core::pool {
namespace {

struct Reclaimer {
  void (*reclaim)(void *);
  void *context;
  const Reclaimer *next;
};

// Plugins add theirs before ferry has started, and so before there is a pool. None is ever removed,
// so the list needs no lock.
constinit std::atomic<const Reclaimer *> reclaimers{nullptr};

struct Pool {
  Ledger ledger{runtime().settings.pool_limit};
  PendingBlocks pending{ledger};
  std::array<std::atomic<uint64_t>, 64> resets_noticed{};  // by device
};

thread_local bool has_lost_a_wait = false;

// Never destroyed: a pool that frees device memory at exit crashes there.
constinit std::atomic<Pool *> made_pool{nullptr};
constinit std::mutex making_mutex;

[[gnu::noinline]] Pool &make_pool() {
  auto pool = std::make_unique<Pool>();
  const std::lock_guard lock(making_mutex);
  if (made_pool == nullptr) made_pool = pool.release();
  return *made_pool;
}

inline Pool &the_pool() {
  Pool *const pool = made_pool.load(std::memory_order_acquire);
  return pool != nullptr ? *pool : make_pool();
}

// A child of fork must not inherit a lock from a thread that it lacks.
[[gnu::constructor]] void watch_for_fork() {
  static constexpr auto unlock = [] {
    if (Pool *const pool = made_pool) {
      pool->ledger.lock().unlock();
      pool->pending.mutex().unlock();
    }
    making_mutex.unlock();
  };
  pthread_atfork(
      [] {
        making_mutex.lock();
        if (Pool *const pool = made_pool) {
          pool->pending.mutex().lock();
          pool->ledger.lock().lock();
        }
      },
      unlock,
      [] {
        if (made_pool != nullptr && try_runtime()->has_devices) the_pool().pending.abandon();
        unlock();
      });
}

// Host memory belongs to no device, and needs no context.
std::optional<DeviceScope> scope_for(ferry_memtype type, int32_t device) {
  if (type == FERRY_MEMORY_HOST) return std::nullopt;
  return std::optional<DeviceScope>(std::in_place, device);
}

// A backend whose device is lost may refuse even ordinary memory. That then comes from the host's
// allocator, and has this in the place of its device.
constexpr int32_t from_the_host = 1;

const ferry_allocation_group *allocator_of(const Allocation &block) {
  const bool is_hosts = block.type == FERRY_MEMORY_HOST && block.device == from_the_host;
  return (is_hosts ? runtime().host : runtime().table).allocation;
}

void release(const Allocation &block) noexcept {
  clean_up("releasing memory", block.type == FERRY_MEMORY_HOST ? -1 : block.device, [&] {
    invoke(allocator_of(block), &ferry_allocation_group::release, block.address, block.bytes,
           block.type);
  });
}

// Gives its blocks back to the backend as it goes out of scope, by when no lock is held.
struct Returns : Evicted {
  Returns() = default;
  Returns(const Returns &) = delete;
  Returns &operator=(const Returns &) = delete;
  ~Returns() {
    while (!is_empty()) release(take());
  }
};

[[noreturn]] void report_full(const Request &request, const Error &error) {
  const bool on_host = request.type == FERRY_MEMORY_HOST || request.type == FERRY_MEMORY_PINNED;
  ferry_device_info info{};
  info.struct_size = sizeof info;
  invoke((on_host ? runtime().host : runtime().table).devices, &ferry_device_group::describe,
         &info);
  fail(FERRY_OUT_OF_MEMORY,
       "no room for {} bytes of {} memory: ferry holds {} bytes, all in use, and {} bytes are free "
       "({}). Free some blocks, or use more nodes.",
       request.bytes, memtype_names[request.type], stats(request.type).held, info.free_bytes,
       error.what());
}

inline void *serve(const Request &request);

void *allocate_from_backend(const Request &request) {
  const auto scope = scope_for(request.type, request.device);
  for (bool retried = false;; retried = true) {
    Allocation block{nullptr, class_bytes(size_class(request.bytes)), request.type, request.device};
    try {
      invoke(allocator_of(block), &ferry_allocation_group::allocate, block.bytes, block.type,
             &block.address);
      Returns returns;
      the_pool().ledger.add(block.address, request, returns);
      return block.address;
    } catch (const std::bad_alloc &) {
      if (block.address != nullptr) release(block);
      throw;
    } catch (const Error &error) {
      if (request.type == FERRY_MEMORY_HOST && request.device != from_the_host &&
          error.status() == FERRY_FAILURE && notice_loss(chosen_device(), error.what()))
        return serve({request.bytes, request.type, from_the_host, request.largest_fit});
      if (error.status() != FERRY_OUT_OF_MEMORY) throw;
      if (retried) report_full(request, error);
    }
    trim();
  }
}

inline void *serve(const Request &request) {
  {
    Returns returns;
    if (void *address = the_pool().ledger.take(request, returns)) return address;
  }
  return allocate_from_backend(request);
}

void check_size(size_t bytes) {
  if (bytes <= largest_block) return;
  fail(FERRY_OUT_OF_MEMORY,
       "{} bytes is past the limit of 2^48. Check the size for a negative or overflowing value.",
       bytes);
}

}  // namespace

void collect_finished() {
  if (the_pool().pending.is_empty()) return;
  Returns returns;
  the_pool().pending.collect(returns);
}

// A caller's block may be only a little too large, so that live blocks alone keep the bound. Where
// the device is lost, ordinary memory does for pinned.
void *allocate(size_t bytes, ferry_memtype type, int32_t device) {
  check_size(bytes);
  if (type != FERRY_MEMORY_HOST) notice_resets(device);
  const Request request{
      .bytes = bytes, .type = type, .device = device, .largest_fit = bytes + (bytes / 3)};
  if (!the_pool().pending.is_empty()) {
    the_pool().pending.wait_if_far_ahead(request);
    collect_finished();
  }
  if (type == FERRY_MEMORY_HOST) return serve(request);
  void *block = nullptr;
  if (unless_lost(device, [&] { block = serve(request); })) return block;
  if (type != FERRY_MEMORY_PINNED) throw_loss(device);
  return serve({bytes, FERRY_MEMORY_HOST, 0, request.largest_fit});
}

// Host scratch leaves the backend alone, since a backend's own work may be what asks for it.
void *allocate_scratch(size_t bytes, ferry_memtype type, const ferry_stream &stream) {
  check_size(bytes);
  const bool on_host = type == FERRY_MEMORY_HOST;
  const Request request{.bytes = bytes,
                        .type = type,
                        .device = on_host ? 0 : stream.device,
                        .largest_fit = 8 * bytes};
  if (!on_host && !the_pool().pending.is_empty()) {
    collect_finished();
    if (void *address = the_pool().pending.take(request, stream)) return address;
  }
  return serve(request);
}

void free(void *block) {
  Returns returns;
  the_pool().ledger.free(block, returns);
}

void free_when_idle(void *block) {
  if (runtime().has_devices && !is_past_the_vendor()) {
    const Allocation allocation = the_pool().ledger.find(block);
    unless_lost(allocation.device, [&] {
      if (const auto scope = scope_for(allocation.type, allocation.device)) synchronize_device();
    });
  }
  free(block);
}

void free_after(void *block, const ferry_stream *stream) {
  const Allocation allocation = the_pool().ledger.find(block);
  const int32_t device = allocation.type == FERRY_MEMORY_HOST ? chosen_device() : allocation.device;
  collect_finished();
  const ferry_stream queue = allocation.type == FERRY_MEMORY_DEVICE
                                 ? stream_on(stream, device, "the block")
                                 : stream_or_default(stream, device);
  if (!unless_lost(queue.device, [&] { the_pool().pending.add(block, queue); })) free(block);
  // Work is often complete already, and on the host it always is.
  guarded("ferry_free_async", collect_finished);
}

void free_scratch(void *block, void *stream) noexcept {
  clean_up("releasing scratch", -1, [&] {
    const Allocation allocation = the_pool().ledger.find(block);
    if (allocation.type == FERRY_MEMORY_HOST) {
      free(block);
      return;
    }
    const ferry_stream queue{.object = stream, .device = allocation.device};
    // With no event to wait on later, it waits now. The block is freed even if that fails.
    const auto wait_and_free = [&] {
      has_lost_a_wait |= guarded("releasing scratch", [&] { synchronize(queue); }) != FERRY_SUCCESS;
      free(block);
    };
    try {
      if (!unless_lost(queue.device, [&] { the_pool().pending.add(block, queue); })) free(block);
    } catch (const std::bad_alloc &) {
      wait_and_free();
    } catch (const Error &error) {
      // A stream that is being captured takes no event, and has taken no work on the block either.
      if (error.status() == FERRY_UNSUPPORTED) {
        free(block);
        return;
      }
      wait_and_free();
      if (error.status() != FERRY_OUT_OF_MEMORY) throw;
    }
  });
}

void add_reclaimer(void (*reclaim)(void *), void *context) {
  auto *const added = new Reclaimer{.reclaim = reclaim, .context = context, .next = reclaimers};
  while (!reclaimers.compare_exchange_weak(added->next, added)) {
  }
}

void shed() {
  if (is_past_the_vendor()) return;
  for (const Reclaimer *each = reclaimers; each != nullptr; each = each->next)
    each->reclaim(each->context);
  collect_finished();
  {
    Returns returns;
    the_pool().ledger.evict_all(returns);
  }
  // Small host blocks came from the C library, which keeps their pages until it is asked.
  malloc_trim(0);
}

void trim() {
  if (is_past_the_vendor()) return;
  the_pool().pending.wait_for_all();
  shed();
}

uint64_t resets_noticed(int32_t device) {
  return the_pool().resets_noticed[device % the_pool().resets_noticed.size()];
}

uint64_t notice_resets(int32_t device) {
  const auto count = runtime().table.resets;
  const uint64_t resets = count != nullptr && !is_past_the_vendor() ? count(device) : 0;
  if (resets == 0) return 0;
  std::atomic<uint64_t> &noticed =
      the_pool().resets_noticed[device % the_pool().resets_noticed.size()];
  if (noticed != resets) {
    the_pool().ledger.retire_device_blocks();
    trim();
    noticed = resets;
  }
  return resets;
}

void check_scratch_waits() {
  if (std::exchange(has_lost_a_wait, false)) fail(FERRY_FAILURE, "{}", ferry_last_error());
}

void forget_scratch_waits() {
  has_lost_a_wait = false;
}

ferry_pool_stats stats(ferry_memtype type) {
  collect_finished();
  return the_pool().ledger.stats(type);
}

}  // namespace ferry::core::pool
