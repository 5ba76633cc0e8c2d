// offload_buffer, as a mirrored buffer behind the three fields that callers read.
#include <ferry/cp2k.h>

#include <optional>

#include "layers/cp2k/device.hpp"
#include "toolkit/drop_in.hpp"

using namespace ferry::drop_in;

namespace {

struct Storage {
  explicit Storage(size_t length) : mirror(length) {}

  ferry::Mirror<double> mirror;
  ferry::Stream default_stream{ferry::device_api().c_str(), nullptr};
};

struct Buffer : offload_buffer {
  Buffer() : offload_buffer{} {}

  void reallocate(size_t length) {
    storage.reset();
    static_cast<offload_buffer &>(*this) = {};
    if (length == 0) return;
    ferry::cp2k::apply_chosen_device();
    const ferry::Mirror<double> &mirror = storage.emplace(length).mirror;
    size = length * sizeof(double);
    host_buffer = mirror.host().data();
    device_buffer = mirror.device().data();
  }

  [[nodiscard]] size_t capacity() const { return size / sizeof(double); }

  std::optional<Storage> storage;
};

Buffer &ours(offload_buffer *buffer) {
  return static_cast<Buffer &>(require(buffer, "the buffer"));
}

size_t checked(int length) {
  if (length < 0) refuse("length is {}. Give 0 or more doubles.", length);
  return length;
}

void copy(const char *call, offload_buffer *handle, int length, bool upward) {
  or_abort(call, [&] {
    const Buffer &buffer = ours(handle);
    if (checked(length) > buffer.capacity()) {
      refuse("length is {}, past the end of a buffer of {} doubles. Grow it first, or copy less.",
             length, buffer.capacity());
    }
    if (!buffer.storage) return;
    const auto &[mirror, stream] = *buffer.storage;
    upward ? mirror.upload(0, length, stream) : mirror.download(0, length, stream);
  });
}

}  // namespace

void offload_create_buffer(int length, offload_buffer **buffer) {
  or_abort(__func__, [&] {
    const size_t wanted = checked(length);
    if (require(buffer, "the pointer to the buffer") == nullptr) *buffer = new Buffer;
    if (wanted == 0 || wanted > ours(*buffer).capacity()) ours(*buffer).reallocate(wanted);
  });
}

void offload_free_buffer(offload_buffer *buffer) {
  delete static_cast<Buffer *>(buffer);
}

double *offload_get_buffer_host_pointer(offload_buffer *buffer) {
  return or_abort(__func__, [&] { return ours(buffer).host_buffer; });
}

double *offload_get_buffer_device_pointer(offload_buffer *buffer) {
  return or_abort(__func__, [&] { return ours(buffer).device_buffer; });
}

void offload_buffer_h2d(offload_buffer *buffer, int length) {
  copy(__func__, buffer, length, true);
}

void offload_buffer_d2h(offload_buffer *buffer, int length) {
  copy(__func__, buffer, length, false);
}
