#include "runtime/stream.hpp"

#include <string_view>

#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/text.hpp"

struct ferry_event : ferry::core::Event {
  using Event::Event;
};

namespace ferry::core {
namespace {

const ferry_stream_group *streams() {
  return runtime().table.streams;
}

void check_api(const char *api) {
  require(api, "api");
  if (toolkit::lower_case(toolkit::trim(api)) != streams()->api) {
    refuse("api is {:?}, but the streams of backend {} are {:?}. Check ferry_device_api first.",
           api, runtime().backend, streams()->api);
  }
}

template <class Entry, class... Args>
void make_stream(ferry_stream **stream, Entry entry, Args... args) {
  auto made = std::make_unique<ferry_stream>();
  made->device = chosen_device();
  const DeviceScope scope(made->device);
  invoke(streams(), entry, args..., &made->object);
  *stream = made.release();
}

}  // namespace

ferry_stream stream_on(const ferry_stream *stream, int32_t device, const char *owner) {
  if (stream != nullptr && stream->device != device) {
    refuse("the stream is on device {}, but {} is on device {}. Make both on one device.",
           stream->device, owner, device);
  }
  return stream_or_default(stream, device);
}

void synchronize(const ferry_stream &stream) {
  if (stream != no_device) invoke(streams(), &ferry_stream_group::synchronize, stream.object);
}

void synchronize_quietly(const ferry_stream &stream) noexcept {
  const ferry_stream_group &group = *started.load()->table.streams;
  if (stream != no_device) group.synchronize(group.context, stream.object);
}

OwnedStream create_stream(int32_t device) {
  auto stream = std::make_unique<ferry_stream>(ferry_stream{.object = nullptr, .device = device});
  invoke(streams(), &ferry_stream_group::create, &stream->object);
  return OwnedStream(stream.release());
}

Event::Event(int32_t device) : object_(nullptr, Destroy{device}) {
  const DeviceScope scope(device);
  void *object = nullptr;
  invoke(streams(), &ferry_stream_group::event_create, &object);
  object_.reset(object);
}

void Event::Destroy::operator()(void *object) const {
  clean_up("destroying an event", device,
           [&] { streams()->event_destroy(streams()->context, object); });
}

void Event::record(const ferry_stream &stream) {
  stream_on(&stream, device(), "the event");
  const DeviceScope scope(device());
  invoke(streams(), &ferry_stream_group::event_record, object_.get(), stream.object);
}

bool Event::is_complete() const {
  const DeviceScope scope(device());
  int32_t complete = 0;
  invoke(streams(), &ferry_stream_group::event_query, object_.get(), &complete);
  return complete != 0;
}

void Event::synchronize() const {
  const DeviceScope scope(device());
  invoke(streams(), &ferry_stream_group::event_synchronize, object_.get());
}

void Event::hold_back(const ferry_stream &stream) const {
  const DeviceScope scope(stream.device);
  invoke(streams(), &ferry_stream_group::wait, stream.object, object_.get());
}

}  // namespace ferry::core

using namespace ferry::core;

ferry_status ferry_stream_create(ferry_stream **stream) {
  return guarded(__func__, [&] {
    require(stream, "stream") = nullptr;
    make_stream(stream, &ferry_stream_group::create);
  });
}

ferry_status ferry_stream_wrap(const char *api, void *handle, ferry_stream **stream) {
  return guarded(__func__, [&] {
    require(stream, "stream") = nullptr;
    check_api(api);
    make_stream(stream, &ferry_stream_group::wrap, handle);
  });
}

ferry_status ferry_stream_handle(ferry_stream *stream, const char *api, void **handle) {
  return guarded(__func__, [&] {
    require(handle, "handle") = nullptr;
    check_api(api);
    if (stream != nullptr) invoke(streams(), &ferry_stream_group::handle, stream->object, handle);
  });
}

ferry_status ferry_stream_synchronize(ferry_stream *stream) {
  return guarded(__func__, [&] {
    const ferry_stream queue = stream_or_default(stream, chosen_device());
    const DeviceScope scope(queue.device);
    synchronize(queue);
  });
}

ferry_status ferry_stream_wait(ferry_stream *stream, ferry_event *event) {
  return guarded(__func__, [&] {
    require(event, "event").hold_back(stream_or_default(stream, chosen_device()));
  });
}

void ferry_stream_destroy(ferry_stream *stream) {
  if (stream == nullptr) return;
  const std::unique_ptr<ferry_stream> owner(stream);
  clean_up(__func__, stream->device, [&] { synchronize(*stream); });
  clean_up(__func__, stream->device,
           [&] { streams()->destroy(streams()->context, stream->object); });
}

ferry_status ferry_event_create(ferry_event **event) {
  return guarded(__func__, [&] {
    require(event, "event") = nullptr;
    *event = new ferry_event(chosen_device());
  });
}

ferry_status ferry_event_record(ferry_event *event, ferry_stream *stream) {
  return guarded(__func__, [&] {
    const int32_t device = require(event, "event").device();
    event->record(stream_or_default(stream, device));
  });
}

ferry_status ferry_event_query(ferry_event *event, int32_t *complete) {
  return guarded(__func__, [&] {
    require(complete, "complete") = require(event, "event").is_complete() ? 1 : 0;
  });
}

ferry_status ferry_event_synchronize(ferry_event *event) {
  return guarded(__func__, [&] { require(event, "event").synchronize(); });
}

void ferry_event_destroy(ferry_event *event) {
  delete event;
}
