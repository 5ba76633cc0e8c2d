// Errors, streams, events, memory and ranges. Include ferry/ferry.hpp.
#ifndef FERRY_CPP_RESOURCES_HPP
#define FERRY_CPP_RESOURCES_HPP

#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "../ferry.h"

// The C++ API.
namespace ferry {

// What every call throws when it fails. `what()` gives ferry's message.
class Error : public std::runtime_error {
 public:
  // Holds a status and its message.
  Error(ferry_status status, const std::string &message)
      : std::runtime_error(message), status_(status) {}
  // Gives the status that the C call returned.
  [[nodiscard]] ferry_status status() const noexcept { return status_; }

 private:
  ferry_status status_;
};

// Throws an Error with the text of ferry_last_error, if a C call failed.
inline void check(ferry_status status) {
  if (status != FERRY_SUCCESS) throw Error(status, ferry_last_error());
}

// Gives the backend in use, as ferry_backend_name does.
inline std::string backend_name() {
  const char *name = nullptr;
  check(ferry_backend_name(&name));
  return name;
}

// Says whose devices and streams are in use, as ferry_device_api does.
inline std::string device_api() {
  const char *api = nullptr;
  check(ferry_device_api(&api));
  return api;
}

namespace detail {

template <class T>
size_t bytes_of(size_t size) {
  if (size > SIZE_MAX / sizeof(T)) {
    throw Error(FERRY_OUT_OF_MEMORY, "a size of " + std::to_string(size) +
                                         " elements overflows. Check for a negative one.");
  }
  return size * sizeof(T);
}

template <class T, auto destroy>
class Owner {
 public:
  // Gives the C handle, which this object still owns.
  [[nodiscard]] T *get() const noexcept { return handle_.get(); }

 protected:
  Owner() = default;
  template <class Create, class... Args>
  explicit Owner(Create create, Args... args) {
    replace(create, args...);
  }

  // `call` takes the arguments, then the place of the handle, which it sets even if it fails.
  template <class Call, class... Args>
  void replace(Call call, Args... args) {
    T *handle = handle_.release();
    const ferry_status status = call(args..., &handle);
    handle_.reset(handle);
    check(status);
  }

 private:
  struct Destroy {
    void operator()(T *handle) const noexcept { destroy(handle); }
  };
  std::unique_ptr<T, Destroy> handle_;
};

}  // namespace detail

// Owns a stream of stream.h.
class Stream : public detail::Owner<ferry_stream, ferry_stream_destroy> {
 public:
  // Makes a stream on the chosen device.
  Stream() : Owner(ferry_stream_create) {}
  // Wraps a vendor's stream, as ferry_stream_wrap does.
  Stream(const char *api, void *handle) : Owner(ferry_stream_wrap, api, handle) {}

  // Gives the vendor's handle, as ferry_stream_handle does.
  [[nodiscard]] void *handle(const char *api) const {
    void *native = nullptr;
    check(ferry_stream_handle(get(), api, &native));
    return native;
  }
  // Waits until the stream's work is complete.
  void synchronize() const { check(ferry_stream_synchronize(get())); }
};

// A stream argument: a Stream, a C handle, or {} for the null stream.
class StreamRef {
 public:
  // Refers to a C handle, or to the null stream.
  StreamRef(ferry_stream *stream = nullptr) noexcept : stream_(stream) {}
  // Refers to a Stream.
  StreamRef(const Stream &stream) noexcept : stream_(stream.get()) {}
  // Gives the C handle.
  [[nodiscard]] ferry_stream *get() const noexcept { return stream_; }

 private:
  ferry_stream *stream_;
};

// Owns an event of stream.h.
class Event : public detail::Owner<ferry_event, ferry_event_destroy> {
 public:
  // Makes an event on the chosen device.
  Event() : Owner(ferry_event_create) {}

  // Places the event after the work that is now queued on `stream`.
  void record(StreamRef stream) { check(ferry_event_record(get(), stream.get())); }
  // Makes later work on `stream` start after the recorded work.
  void precede(StreamRef stream) const { check(ferry_stream_wait(stream.get(), get())); }
  // Waits until the recorded work is complete.
  void synchronize() const { check(ferry_event_synchronize(get())); }
  // Says whether the recorded work is complete, without waiting.
  [[nodiscard]] bool is_complete() const {
    int32_t complete = 0;
    check(ferry_event_query(get(), &complete));
    return complete != 0;
  }
};

// Owns an array from the pool. All work on it must be complete before it is destroyed.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  // Allocates `size` elements, and does not clear them.
  explicit Buffer(size_t size, ferry_memtype type = FERRY_MEMORY_HOST) : size_(size) {
    void *block = nullptr;
    check(ferry_malloc(&block, detail::bytes_of<T>(size), type));
    block_.reset(block);
  }

  // Gives the number of elements.
  [[nodiscard]] size_t size() const noexcept { return block_ ? size_ : 0; }
  // Gives the first element's address.
  [[nodiscard]] T *data() noexcept { return static_cast<T *>(block_.get()); }
  // Gives the same, for reading.
  [[nodiscard]] const T *data() const noexcept { return static_cast<const T *>(block_.get()); }
  // Gives the start of the range.
  [[nodiscard]] T *begin() noexcept { return data(); }
  // Gives the same, for reading.
  [[nodiscard]] const T *begin() const noexcept { return data(); }
  // Gives the end of the range.
  [[nodiscard]] T *end() noexcept { return data() + size(); }
  // Gives the same, for reading.
  [[nodiscard]] const T *end() const noexcept { return data() + size(); }

 private:
  struct Free {
    void operator()(void *block) const noexcept { ferry_free(block); }
  };
  std::unique_ptr<void, Free> block_;
  size_t size_;
};

// Owns a mirrored buffer of mirror.h. Sizes and offsets count elements.
template <class T>
class Mirror : public detail::Owner<ferry_mirror, ferry_mirror_destroy> {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  // Allocates `size` elements on each side, and does not clear them.
  explicit Mirror(size_t size) : Owner(ferry_mirror_create, detail::bytes_of<T>(size)) {}

  // Gives the number of elements.
  [[nodiscard]] size_t size() const { return info().bytes / sizeof(T); }
  // Gives the host side.
  [[nodiscard]] std::span<T> host() const { return {static_cast<T *>(info().host), size()}; }
  // Gives the device side.
  [[nodiscard]] std::span<T> device() const { return {static_cast<T *>(info().device), size()}; }

  // Changes the size, as ferry_mirror_resize does.
  void resize(size_t size) { check(ferry_mirror_resize(get(), detail::bytes_of<T>(size))); }

  // Copies the whole host side to the device side.
  void upload(StreamRef stream = {}) const { upload(0, size(), stream); }
  // Copies the whole device side to the host side.
  void download(StreamRef stream = {}) const { download(0, size(), stream); }
  // Copies `count` elements to the device side.
  void upload(size_t offset, size_t count, StreamRef stream = {}) const {
    check(ferry_mirror_upload(get(), detail::bytes_of<T>(offset), detail::bytes_of<T>(count),
                              stream.get()));
  }
  // Copies `count` elements to the host side.
  void download(size_t offset, size_t count, StreamRef stream = {}) const {
    check(ferry_mirror_download(get(), detail::bytes_of<T>(offset), detail::bytes_of<T>(count),
                                stream.get()));
  }

 private:
  [[nodiscard]] ferry_mirror_info info() const {
    ferry_mirror_info found{};
    found.struct_size = sizeof found;
    check(ferry_mirror_describe(get(), &found));
    return found;
  }
};

// Copies between arrays of one type and size, in any memory.
template <std::ranges::contiguous_range From, std::ranges::contiguous_range To>
  requires std::same_as<std::ranges::range_value_t<From>, std::ranges::range_value_t<To>>
void copy(const From &from, To &&to, StreamRef stream = {}) {
  const size_t size = std::ranges::size(from);
  if (size != std::ranges::size(to)) {
    throw Error(FERRY_INVALID_ARGUMENT, "cannot copy " + std::to_string(size) + " elements to " +
                                            std::to_string(std::ranges::size(to)) +
                                            ". Pass arrays of one size.");
  }
  check(ferry_memcpy(std::ranges::data(to), std::ranges::data(from),
                     size * sizeof(std::ranges::range_value_t<From>), stream.get()));
}

// A profiler range that lasts for its scope.
class Range {
 public:
  // Starts the range.
  explicit Range(const char *name) noexcept { ferry_range_push(name); }
  // Ends the range.
  ~Range() { ferry_range_pop(); }
  // A range cannot be copied.
  Range(const Range &) = delete;
  // A range cannot be assigned.
  Range &operator=(const Range &) = delete;
};

}  // namespace ferry

#endif
