#include "gpu/device.hpp"

#include <cstring>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "gpu/capture.hpp"
#include "gpu/event.hpp"

namespace ferry::gpu {
namespace {

template <class Body>
ferry_status answer(const Body &body) noexcept {
  return toolkit::answer(services(), body);
}

// For calls that would otherwise end a caller's capture.
template <class Body>
ferry_status answer_beside_capture(const Body &body) noexcept {
  const BesideCapture beside;
  return answer(body);
}

Event &event_of(void *event) {
  return *static_cast<Event *>(event);
}

// What the pool holds. Never destroyed, since the pool never is.
struct Blocks {
  struct Record {
    Life life;
    // Later blocks at the same address, after a reset. The pool could not tell those from this one,
    // so they are kept from it.
    std::vector<std::pair<Life, ferry_memtype>> namesakes{};
  };

  std::mutex mutex;
  std::unordered_map<void *, Record> records;
};

Blocks &blocks() {
  static auto &all = *new Blocks;
  return all;
}

void *allocate_anew(size_t bytes, ferry_memtype type) {
  const Life life;
  while (true) {
    void *const block = vendor::allocate(bytes, type);
    try {
      const std::lock_guard lock(blocks().mutex);
      const auto [record, is_new] = blocks().records.try_emplace(block, life);
      if (is_new) return block;
      record->second.namesakes.emplace_back(life, type);
    } catch (const std::bad_alloc &) {
      vendor::release(block, type);
      throw;
    }
  }
}

ferry_status allocate(void *, size_t bytes, ferry_memtype type, void **block) {
  const ferry_allocation_group &host = *services().host->allocation;
  if (type == FERRY_MEMORY_HOST) return host.allocate(host.context, bytes, type, block);
  return answer_beside_capture([&] { *block = allocate_anew(bytes, type); });
}

ferry_status release(void *, void *block, size_t bytes, ferry_memtype type) {
  const ferry_allocation_group &host = *services().host->allocation;
  if (type == FERRY_MEMORY_HOST) return host.release(host.context, block, bytes, type);
  return answer_beside_capture([&] {
    std::unique_lock lock(blocks().mutex);
    const auto node = blocks().records.extract(block);
    lock.unlock();
    if (!node.mapped().life.is_over()) vendor::release(block, type);
    for (const auto &[life, kind] : node.mapped().namesakes) {
      if (!life.is_over()) vendor::release(block, kind);
    }
  });
}

// The vendors fill only what a device owns, so host memory is filled once the stream gets there.
ferry_status fill(void *, void *to, int32_t value, size_t bytes, void *stream) {
  return answer([&] {
    int32_t device = 0;
    const ferry_memtype type = vendor::locate(to, device);
    if (type == FERRY_MEMORY_DEVICE || type == FERRY_MEMORY_UNIFIED) {
      vendor::fill(to, value & 0xFF, bytes, handle_of(stream));
      return;
    }
    const BesideCapture beside;
    vendor::synchronize_stream(handle_of(stream));
    std::memset(to, value, bytes);
  });
}

ferry_status create_stream(void *, void **stream) {
  return answer([&] {
    auto made = std::make_unique<Stream>(Stream{.handle = nullptr, .is_ours = true});
    made->handle = vendor::create_stream();
    *stream = made.release();
  });
}

void destroy_stream(void *, void *stream) {
  const std::unique_ptr<Stream> owner(static_cast<Stream *>(stream));
  Event::detach_from(stream);
  if (owner->is_ours && !owner->life.is_over())
    clean_up([&] { vendor::destroy_stream(owner->handle); });
}

}  // namespace

constinit const ferry_allocation_group allocation_group{.struct_size = sizeof allocation_group,
                                                        .context = nullptr,
                                                        .allocate = allocate,
                                                        .release = release};

constinit const ferry_memory_group memory_group{
    .struct_size = sizeof memory_group,
    .context = nullptr,
    .locate =
        [](void *, const void *pointer, ferry_memtype *type, int32_t *device) {
          return answer([&] { *type = vendor::locate(pointer, *device); });
        },
    .copy =
        [](void *, void *to, const void *from, size_t bytes, void *stream) {
          return answer([&] { vendor::copy(to, from, bytes, handle_of(stream)); });
        },
    .fill = fill};

constinit const ferry_device_group device_group{
    .struct_size = sizeof device_group,
    .context = nullptr,
    .count = [](void *,
                int32_t *count) { return answer([&] { *count = vendor::device_count(); }); },
    .current = [](void *,
                  int32_t *device) { return answer([&] { *device = vendor::current_device(); }); },
    .in_use = [](void *,
                 int32_t *device) { return answer([&] { *device = vendor::device_in_use(); }); },
    .select = [](void *, int32_t device) { return answer([&] { vendor::select_device(device); }); },
    .describe =
        [](void *, ferry_device_info *info) {
          return answer([&] { vendor::describe_device(*info); });
        },
    .synchronize = [](void *) { return answer(vendor::synchronize_device); }};

const ferry_stream_group stream_group{
    .struct_size = sizeof stream_group,
    .context = nullptr,
    .api = vendor::api,
    .create = create_stream,
    .wrap =
        [](void *, void *handle, void **stream) {
          return answer([&] { *stream = new Stream{.handle = handle, .is_ours = false}; });
        },
    .handle = [](void *, void *stream,
                 void **handle) { return answer([&] { *handle = handle_of(stream); }); },
    .synchronize =
        [](void *, void *stream) {
          if (stream != nullptr && static_cast<Stream *>(stream)->life.is_over())
            return ferry_status{FERRY_SUCCESS};
          return answer_beside_capture([&] { vendor::synchronize_stream(handle_of(stream)); });
        },
    .wait = [](void *, void *stream,
               void *event) { return answer([&] { event_of(event).hold_back(stream); }); },
    .destroy = destroy_stream,
    .event_create = [](void *, void **event) { return answer([&] { *event = new Event; }); },
    .event_record = [](void *, void *event,
                       void *stream) { return answer([&] { event_of(event).record(stream); }); },
    .event_query =
        [](void *, void *event, int32_t *complete) {
          return answer([&] { *complete = event_of(event).is_complete() ? 1 : 0; });
        },
    .event_synchronize = [](void *,
                            void *event) { return answer([&] { event_of(event).synchronize(); }); },
    .event_destroy = [](void *, void *event) { delete &event_of(event); }};

constinit const ferry_range_group range_group{
    .struct_size = sizeof range_group,
    .context = nullptr,
    .push = [](void *, const char *name) { vendor::push_range(name); },
    .pop = [](void *) { vendor::pop_range(); }};

}  // namespace ferry::gpu
