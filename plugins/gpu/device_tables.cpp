#include "gpu/device_tables.hpp"

#include <map>
#include <mutex>

#include "gpu/capture.hpp"

namespace ferry::gpu {
namespace {

// A plan may be made in a call, while the caller captures some stream, so uploads need a stream of
// their own. Making one takes milliseconds on AMD's cards, so each device keeps it.
struct UploadStream {
  explicit UploadStream(const Life &now) : life(now), handle(vendor::create_stream()) {}
  ~UploadStream() {
    if (!life.is_over()) clean_up([&] { vendor::destroy_stream(handle); });
  }
  UploadStream(const UploadStream &) = delete;
  UploadStream &operator=(const UploadStream &) = delete;

  Life life;
  vendor::Stream handle;
};

using Streams = std::map<int32_t, std::shared_ptr<const UploadStream>>;  // by device

std::mutex mutex;

// Never destroyed: no vendor call may come from a static destructor.
Streams &streams() {
  static auto &all = *new Streams;
  return all;
}

std::shared_ptr<const UploadStream> upload_stream(const Life &life) {
  const std::lock_guard lock(mutex);
  auto &stream = streams()[life.device()];
  if (!stream || stream->life.was_over()) stream = std::make_shared<UploadStream>(life);
  return stream;
}

}  // namespace

DeviceTables::~DeviceTables() {
  if (block_ == nullptr || !life_ || life_->is_over()) return;
  const BesideCapture beside;
  clean_up([&] { vendor::release(block_, FERRY_MEMORY_DEVICE); });
}

// Each table starts on a cache line of the device.
size_t DeviceTables::append(std::span<const std::byte> bytes) {
  const size_t offset = (image_.size() + 127) / 128 * 128;
  image_.resize(offset);
  image_.insert(image_.end(), bytes.begin(), bytes.end());
  return offset;
}

void DeviceTables::upload() {
  const BesideCapture beside;
  const Life &life = life_.emplace();
  block_ = static_cast<std::byte *>(
      with_room([&] { return vendor::allocate(image_.size(), FERRY_MEMORY_DEVICE); }));
  const auto stream = upload_stream(life);
  vendor::copy(block_, image_.data(), image_.size(), stream->handle);
  vendor::synchronize_stream(stream->handle);
  image_ = std::vector<std::byte>();
}

void drop_upload_streams() noexcept {
  Streams dropped;
  const std::lock_guard lock(mutex);
  dropped.swap(streams());
}

}  // namespace ferry::gpu
