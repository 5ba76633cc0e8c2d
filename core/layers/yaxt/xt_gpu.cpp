// The entry points of ferry/yaxt.h.
#include <ferry/yaxt.h>

#include <cstring>

#include "toolkit/drop_in.hpp"

using namespace ferry::drop_in;
using ferry::check;

namespace {

// Takes an int, since a C caller can pass any.
bool is_device(int memtype) {
  if (memtype != XT_MEMTYPE_HOST && memtype != XT_MEMTYPE_DEVICE) {
    refuse("the memtype is {}. Use XT_MEMTYPE_HOST or XT_MEMTYPE_DEVICE.", memtype);
  }
  return memtype == XT_MEMTYPE_DEVICE;
}

}  // namespace

void xt_gpu_init() {
  or_abort(__func__, [] { check(ferry_init()); });
}

void *xt_gpu_malloc(size_t bytes, xt_memtype memtype) {
  return or_abort(__func__, [&] {
    void *block = nullptr;
    check(ferry_malloc_on(&block, bytes,
                          is_device(memtype) ? FERRY_MEMORY_DEVICE : FERRY_MEMORY_HOST,
                          FERRY_DEVICE_CURRENT));
    return block;
  });
}

void xt_gpu_free(void *block, xt_memtype memtype) {
  or_abort(__func__, [&] {
    is_device(memtype);
    check(ferry_free_sync(block));
  });
}

void xt_gpu_memcpy(void *to, const void *from, size_t bytes, xt_memtype to_memtype,
                   xt_memtype from_memtype) {
  or_abort(__func__, [&] {
    const bool to_device = is_device(to_memtype);
    if (is_device(from_memtype) || to_device) {
      check(ferry_memcpy(to, from, bytes, nullptr));
    } else if (bytes > 0) {
      // This must not wait for the device, or give a rank that has no use for it a context.
      std::memmove(&require(static_cast<char *>(to), "`to`"),
                   &require(static_cast<const char *>(from), "`from`"), bytes);
    }
  });
}

xt_memtype xt_gpu_get_memtype(const void *pointer) {
  return or_abort(__func__, [&] {
    ferry_memtype type = FERRY_MEMORY_HOST;
    check(ferry_memtype_of(pointer, &type));
    return type == FERRY_MEMORY_DEVICE || type == FERRY_MEMORY_UNIFIED ? XT_MEMTYPE_DEVICE
                                                                       : XT_MEMTYPE_HOST;
  });
}

int xt_gpu_instr_push(const char *name) {
  ferry_range_push(name);
  return 0;
}

int xt_gpu_instr_pop() {
  ferry_range_pop();
  return 0;
}
