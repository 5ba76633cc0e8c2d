#include "gpu/plan_cache.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <span>
#include <tuple>

#include "gpu/capture.hpp"
#include "gpu/event.hpp"
#include "toolkit/cache_bound.hpp"

namespace ferry::gpu {
namespace {

// A bit for each device on which a reset has ended a plan whose tables new plans would share. Such
// a plan cannot be destroyed, since that would free addresses that may be someone else's by now.
std::atomic<uint64_t> has_dead_tables;

uint64_t bit_of(int32_t device) {
  return uint64_t{1} << (static_cast<uint32_t>(device) % 64);
}

void note_dead_tables(int32_t device) noexcept {
  if (!vendor::shares_tables() || (has_dead_tables.fetch_or(bit_of(device)) & bit_of(device)) != 0)
    return;
  services().log(FERRY_LOG_WARN,
                 "the device was reset while the vendor's FFT had plans on it, and new plans would "
                 "share their lost tables. "
                 "So ferry's own kernel or the host does that work from now on. Call "
                 "ferry_finalize before a reset.");
}

// Whoever takes a plan out of the cache has it alone, and queues its work behind the last user's.
class CachedPlan {
 public:
  CachedPlan(const vendor::FftShape &shape, int32_t device) : shape_(shape), device_(device) {}
  CachedPlan(const CachedPlan &) = delete;
  CachedPlan &operator=(const CachedPlan &) = delete;

  // A plan may be dropped from any device, on any thread.
  ~CachedPlan() {
    if (life_.is_over()) {
      if (has_plan_) note_dead_tables(device_);
      return;
    }
    int32_t before = -1;
    clean_up([&] {
      before = vendor::current_device();
      if (before != device_) vendor::select_device(device_);
    });
    const BesideCapture beside;
    if (last_use_) clean_up([&] { last_use_->synchronize(); });
    last_use_.reset();
    if (has_plan_) clean_up([&] { vendor::destroy_fft(plan_); });
    if (before >= 0 && before != device_) clean_up([&] { vendor::select_device(before); });
  }

  void create() {
    services().log(FERRY_LOG_DEBUG,
                   fmt::format("the vendor plans an FFT of type {} on {}{}, for a batch of {}",
                               static_cast<int>(shape_.type),
                               fmt::join(std::span(shape_.n).first(shape_.rank), " x "),
                               shape_.is_single ? " in floats" : "", shape_.batch)
                       .c_str());
    last_use_ = std::make_unique<Event>();
    plan_ = with_room([&] { return vendor::create_fft(shape_, work_bytes_); });
    has_plan_ = true;
  }

  [[nodiscard]] bool predates_a_reset() const { return life_.was_over(); }
  [[nodiscard]] int64_t table_bytes() const { return toolkit::fft_table_bytes(shape_.n); }

  void run(bool forward, const void *input, void *output, void *stream, bool is_repeatable) {
    const Scratch<std::byte> work(work_bytes_ + 1, stream);
    vendor::Stream queue = handle_of(stream);
    last_use_->hold_back(stream);
    try {
      toolkit::with_failures_only([&] {
        vendor::run_fft(plan_, shape_, forward, input, output, work.data(), queue);
        last_use_->record(stream);
      });
      has_run_ = true;
    } catch (const Failure &failure) {
      // The plan is about to be destroyed, with no event to show when its work is done.
      clean_up([&] { vendor::synchronize_stream(queue); });
      // Only a plan's first run takes memory.
      if (failure.status() != FERRY_OUT_OF_MEMORY || (is_repeatable && !has_run_)) throw;
      throw toolkit::Amended(FERRY_FAILURE, failure, "The output may have been updated.");
    }
  }

 private:
  vendor::FftShape shape_;
  int32_t device_;
  Life life_;
  std::unique_ptr<Event> last_use_;
  vendor::FftPlan plan_ = nullptr;  // which a vendor may use as a valid handle
  bool has_plan_ = false;
  bool has_run_ = false;
  size_t work_bytes_ = 0;
};

auto key_of(const vendor::FftShape &s, int32_t device) {
  return std::tuple(device, s.type, s.is_single, s.rank, s.n[0], s.n[1], s.n[2], s.batch);
}

using Plans = toolkit::Lru<decltype(key_of({}, 0)), std::shared_ptr<CachedPlan>>;

std::mutex mutex;

// Never destroyed: no vendor call may come from a static destructor.
Plans &idle() {
  static auto &plans = *new Plans;
  return plans;
}

// Plans leave the cache under the lock, and are made and destroyed outside it.
void run_batch(const vendor::FftShape &shape, bool forward, const void *input, void *output,
               void *stream, bool is_repeatable) {
  check_not_capturing(handle_of(stream));
  const BesideCapture beside;
  const int32_t device = vendor::current_device();
  Plans::Entries outside;
  {
    const std::lock_guard lock(mutex);
    outside = idle().take(key_of(shape, device));
  }
  const bool is_new = outside.empty() || outside.front().value->predates_a_reset();
  const auto plan = is_new ? std::make_shared<CachedPlan>(shape, device) : outside.front().value;
  if (is_new) plan->create();
  plan->run(forward, input, output, stream, is_repeatable);
  try {
    const std::lock_guard lock(mutex);
    idle().add(key_of(shape, device), plan);
    outside.splice(outside.end(), toolkit::take_surplus(idle(), most_idle_plans));
  } catch (const std::bad_alloc &) {
    // The plan is lost. Its destructor would wait for this work too, but could not report on it.
    try {
      toolkit::with_failures_only([&] { vendor::synchronize_stream(handle_of(stream)); });
    } catch (const Failure &failure) {
      throw toolkit::Amended(FERRY_FAILURE, failure, "The output may have been updated.");
    }
  }
}

}  // namespace

// A part's members are even in number, which keeps the next one aligned.
void run_cached_fft(const vendor::FftShape &shape, bool forward, const void *input, void *output,
                    void *stream, bool is_repeatable) {
  const long long largest = vendor::largest_batch(shape);
  if (shape.batch <= largest) {
    run_batch(shape, forward, input, output, stream, is_repeatable);
    return;
  }
  const long long real_bytes = shape.is_single ? 4 : 8;
  const long long input_step =
      shape.input_distance * real_bytes * (shape.type == vendor::FftType::real_to_complex ? 1 : 2);
  const long long output_step =
      shape.output_distance * real_bytes * (shape.type == vendor::FftType::complex_to_real ? 1 : 2);
  vendor::FftShape part = shape;
  for (long long first = 0; first < shape.batch; first += part.batch) {
    part.batch = std::min(std::max(largest / 2 * 2, 2LL), shape.batch - first);
    try {
      toolkit::with_failures_only([&] {
        run_batch(part, forward, static_cast<const std::byte *>(input) + (first * input_step),
                  static_cast<std::byte *>(output) + (first * output_step), stream, is_repeatable);
      });
    } catch (const Failure &failure) {
      if (first == 0 || failure.status() != FERRY_OUT_OF_MEMORY) throw;
      throw toolkit::Amended(FERRY_FAILURE, failure, "The output may have been updated.");
    }
  }
}

void require_vendors_fft() {
  if (const char *cause = vendor::why_no_fft()) throw Failure(FERRY_UNSUPPORTED, cause);
  if (has_dead_tables != 0 && (has_dead_tables & bit_of(vendor::current_device())) != 0)
    throw Failure(FERRY_UNSUPPORTED,
                  "a reset of the device has ended the tables of the vendor's FFT");
}

void drop_idle_plans() noexcept {
  Plans::Entries dropped;
  const std::lock_guard lock(mutex);
  dropped = idle().take_beyond(0);
}

}  // namespace ferry::gpu
