#include "layers/spfft/workspace.hpp"

#include <ferry/device.h>

#include <climits>

#include "layers/spfft/errors.hpp"

#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_max_threads() {
  return 1;
}
static void omp_set_num_threads(int) {}
#endif

namespace ferry::spfft {

Block allocate(size_t bytes, ferry_memtype type) {
  void *block = nullptr;
  check(ferry_malloc(&block, bytes, type),
        type == FERRY_MEMORY_DEVICE ? SPFFT_GPU_ALLOCATION_ERROR : SPFFT_ALLOCATION_ERROR);
  return Block(block);
}

Workspace::Workspace(const Limits &limits, std::unique_ptr<Ranks> ranks, int32_t device)
    : limits_(limits), ranks_(std::move(ranks)) {
  const ThreadLimit in_use(limits_.threads < 1 ? omp_get_max_threads() : limits_.threads);
  limits_.threads = omp_get_max_threads();
  together(*ranks_, [&] {
    check_limits();
    const bool is_for_gpu = (limits_.units & SPFFT_PU_GPU) != 0;
    const OnDevice here(is_for_gpu || device >= 0 ? device : FERRY_DEVICE_CHOSEN);
    check(ferry_device_get(&device_));
    on_host_ = zeros(FERRY_MEMORY_PINNED);
    if (is_for_gpu) on_device_ = zeros(FERRY_MEMORY_DEVICE);
  });
  require_same(*ranks_, limits_.exchange, "exchangeType");
}

std::shared_ptr<Workspace> Workspace::duplicate() const {
  return std::make_shared<Workspace>(limits_, ranks_->duplicate(), device_);
}

void Workspace::check_limits() const {
  const auto [x, y, z] = limits_.n;
  require_at_least(1, x, "the dimension in x");
  require_at_least(1, y, "the dimension in y");
  require_at_least(1, z, "the dimension in z");
  require_at_least(0, limits_.columns, "maxNumLocalZColumns");
  require_at_least(0, limits_.planes, "the local length in z");
  if ((limits_.units & (SPFFT_PU_HOST | SPFFT_PU_GPU)) == 0) {
    refuse("processingUnit is {}. Give SPFFT_PU_HOST, SPFFT_PU_GPU or both.", +limits_.units);
  }
  if (limits_.exchange < SPFFT_EXCH_DEFAULT || limits_.exchange > SPFFT_EXCH_UNBUFFERED) {
    refuse("exchangeType is {}. Give one of SPFFT_EXCH_*.", +limits_.exchange);
  }
  if (int64_t{x} * y > INT_MAX / std::max(limits_.planes, 1)) {
    fail(SPFFT_OVERFLOW_ERROR,
         "a slab of {} x {} x {} points has more than an int can count. Use more ranks.", x, y,
         limits_.planes);
  }
}

Block Workspace::zeros(ferry_memtype type) const {
  const size_t bytes = 2 * real_bytes() * limits_.n[0] * limits_.n[1] * limits_.planes;
  Block block = allocate(bytes, type);
  check(ferry_memset(block.get(), 0, bytes, nullptr));
  return block;
}

OnDevice::OnDevice(int32_t device) {
  check(ferry_device_override(device, &before_));
}

ThreadLimit::ThreadLimit(int threads) : before_(omp_get_max_threads()) {
  omp_set_num_threads(threads);
}

ThreadLimit::~ThreadLimit() {
  omp_set_num_threads(before_);
}

}  // namespace ferry::spfft
