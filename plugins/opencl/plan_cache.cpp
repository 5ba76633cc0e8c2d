#include "opencl/plan_cache.hpp"

#include <optional>

#include "opencl/device.hpp"
#include "opencl/streams.hpp"
#include "toolkit/cache_bound.hpp"

namespace ferry::opencl {
namespace {

// Each direction of a shape counts as one.
constexpr size_t most_cached = 64;

// Threads that want one shape wait for one compilation, and queue behind each other's work.
class CachedFft {
 public:
  CachedFft(const FftShape &shape, Device &device) : shape_(shape), device_(device) {}

  [[nodiscard]] int64_t table_bytes() const { return toolkit::fft_table_bytes(shape_.n); }

  void run(const void *input, void *output, cl_command_queue queue) {
    const std::lock_guard lock(mutex_);
    if (!fft_) {
      const auto &n = shape_.n;
      const std::string message = "compiling an FFT of " + std::to_string(n[0]) + " x " +
                                  std::to_string(n[1]) + " x " + std::to_string(n[2]) +
                                  ", in a batch of " + std::to_string(shape_.batch);
      services().log(FERRY_LOG_INFO, message.c_str());
      fft_.emplace(device_.context(), device_.id(), shape_);
    }
    last_use_.hold_back(queue);
    fft_->run(input, output, queue);
    last_use_.record(queue);
  }

 private:
  FftShape shape_;
  Device &device_;
  std::mutex mutex_;
  std::optional<VkFft> fft_;
  Event last_use_;
};

using Cache = toolkit::Lru<std::pair<FftShape, Device *>, std::shared_ptr<CachedFft>>;

std::mutex mutex;

// Never destroyed: no vendor call may come from a static destructor.
Cache &cache() {
  static auto &all = *new Cache;
  return all;
}

std::shared_ptr<CachedFft> find(const FftShape &shape, Device &device) {
  const std::lock_guard lock(mutex);
  const std::pair key(shape, &device);
  if (const auto *found = cache().find(key)) return *found;
  auto made = cache().add(key, std::make_shared<CachedFft>(shape, device));
  toolkit::take_surplus(cache(), most_cached);
  return made;
}

}  // namespace

void run_cached_fft(const FftShape &shape, const void *input, void *output,
                    cl_command_queue queue) {
  find(shape, current_device())->run(input, output, queue);
}

void drop_cached_ffts() {
  const std::lock_guard lock(mutex);
  cache().take_beyond(0);
}

}  // namespace ferry::opencl
