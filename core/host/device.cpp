#include "host/device.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "host/backend.hpp"
#include "host/context.hpp"

namespace ferry::host {
namespace {

constexpr size_t huge_page = size_t{2} << 20;

// A large block is a mapping of its own, because the C library would keep its pages once it is
// freed. It gets huge pages: transforms stride across their arrays, and would miss the TLB on most
// steps with small ones.
void *map_large_block(size_t bytes) {
  if (bytes > PTRDIFF_MAX) return nullptr;
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t length = (bytes + page - 1) / page * page;
  void *const mapping =
      mmap(nullptr, length + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const size_t before = -reinterpret_cast<uintptr_t>(mapping) % huge_page;
  std::byte *const block = static_cast<std::byte *>(mapping) + before;
  if (before > 0) munmap(mapping, before);
  munmap(block + length, huge_page - before);
  madvise(block, length, MADV_HUGEPAGE);
  return block;
}

ferry_status allocate(void * /*context*/, size_t bytes, ferry_memtype /*type*/, void **block) {
  *block = bytes >= huge_page ? map_large_block(bytes) : nullptr;
  const bool has_block =
      bytes >= huge_page ? *block != nullptr : posix_memalign(block, 256, bytes) == 0;
  if (has_block) return FERRY_SUCCESS;
  return services().fail(FERRY_OUT_OF_MEMORY, "the system refused the allocation");
}

ferry_status release(void * /*context*/, void *block, size_t bytes, ferry_memtype /*type*/) {
  if (bytes >= huge_page) {
    munmap(block, bytes);
  } else {
    std::free(block);
  }
  return FERRY_SUCCESS;
}

ferry_status locate(void * /*context*/, const void * /*pointer*/, ferry_memtype *type,
                    int32_t * /*device*/) {
  *type = FERRY_MEMORY_HOST;
  return FERRY_SUCCESS;
}

ferry_status copy(void * /*context*/, void *to, const void *from, size_t bytes, void * /*stream*/) {
  std::memcpy(to, from, bytes);
  return FERRY_SUCCESS;
}

ferry_status fill(void * /*context*/, void *to, int32_t value, size_t bytes, void * /*stream*/) {
  std::memset(to, value, bytes);
  return FERRY_SUCCESS;
}

ferry_status describe(void * /*context*/, ferry_device_info *info) {
  const auto page = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  info->total_bytes = page * sysconf(_SC_PHYS_PAGES);
  info->free_bytes = page * sysconf(_SC_AVPHYS_PAGES);
  const std::string_view simd = instruction_set();
  std::snprintf(info->name, sizeof info->name, "host (%.*s)", static_cast<int>(simd.size()),
                simd.data());
  return FERRY_SUCCESS;
}

// Work is done before its entry returns, so there is never anything to wait for.
template <class... Args>
ferry_status succeed(Args... /*unused*/) {
  return FERRY_SUCCESS;
}

template <class... Args>
void ignore(Args... /*unused*/) {}

template <int32_t value>
ferry_status report(void * /*context*/, int32_t *result) {
  *result = value;
  return FERRY_SUCCESS;
}

ferry_status event_query(void *context, void * /*event*/, int32_t *complete) {
  return report<1>(context, complete);
}

// A stream is no more than the handle that it wraps.
ferry_status pass_handle(void * /*context*/, void *given, void **result) {
  *result = given;
  return FERRY_SUCCESS;
}

ferry_status make_token(void *context, void **object) {
  return pass_handle(context, nullptr, object);
}

}  // namespace

const ferry_allocation_group allocation_group{.struct_size = sizeof allocation_group,
                                              .context = nullptr,
                                              .allocate = allocate,
                                              .release = release};

const ferry_memory_group memory_group{.struct_size = sizeof memory_group,
                                      .context = nullptr,
                                      .locate = locate,
                                      .copy = copy,
                                      .fill = fill};

const ferry_device_group device_group{.struct_size = sizeof device_group,
                                      .context = nullptr,
                                      .count = report<1>,
                                      .current = report<0>,
                                      .in_use = report<0>,
                                      .select = succeed,
                                      .describe = describe,
                                      .synchronize = succeed};

const ferry_stream_group stream_group{.struct_size = sizeof stream_group,
                                      .context = nullptr,
                                      .api = "host",
                                      .create = make_token,
                                      .wrap = pass_handle,
                                      .handle = pass_handle,
                                      .synchronize = succeed,
                                      .wait = succeed,
                                      .destroy = ignore,
                                      .event_create = make_token,
                                      .event_record = succeed,
                                      .event_query = event_query,
                                      .event_synchronize = succeed,
                                      .event_destroy = ignore};

const ferry_range_group range_group{
    .struct_size = sizeof range_group, .context = nullptr, .push = ignore, .pop = ignore};

}  // namespace ferry::host
