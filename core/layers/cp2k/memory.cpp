// The offload_* calls on blocks. CP2K frees without a stream, while its kernels may still be
// running, so every free waits for the device.
#include <ferry/cp2k.h>

#include "layers/cp2k/device.hpp"
#include "toolkit/drop_in.hpp"

using namespace ferry::drop_in;
using ferry::check;

namespace {

void *allocate(const char *call, size_t bytes, ferry_memtype type) {
  return or_abort(call, [&] {
    void *block = nullptr;
    check(ferry_malloc_on(&block, bytes, type, ferry::cp2k::apply_chosen_device()));
    return block;
  });
}

void release(const char *call, const void *block) {
  or_abort(call, [&] { check(ferry_free_sync(const_cast<void *>(block))); });
}

int reported(const char *call, ferry_status status) {
  if (status != FERRY_SUCCESS) report(call, ferry_last_error());
  return status;
}

}  // namespace

int offload_host_malloc(void **block, size_t bytes) {
  const int32_t device = or_abort(__func__, ferry::cp2k::apply_chosen_device);
  return reported(__func__, ferry_malloc_on(block, bytes, FERRY_MEMORY_PINNED, device));
}

int offload_host_free(void *block) {
  return reported(__func__, ferry_free_sync(block));
}

void *offload_mempool_host_malloc(size_t bytes) {
  return allocate(__func__, bytes, FERRY_MEMORY_PINNED);
}

void *offload_mempool_device_malloc(size_t bytes) {
  return allocate(__func__, bytes, FERRY_MEMORY_DEVICE);
}

void offload_mempool_host_free(const void *block) {
  release(__func__, block);
}

void offload_mempool_device_free(const void *block) {
  release(__func__, block);
}

void offload_mempool_clear() {
  or_abort(__func__, [] { check(ferry_pool_trim()); });
}
