/* Memory on the host and on the chosen device. */
#ifndef FERRY_MEMORY_H
#define FERRY_MEMORY_H

#include "status.h"
#include "stream.h"

typedef int32_t ferry_memtype;
enum {
  FERRY_MEMORY_HOST = 0,   /* pageable */
  FERRY_MEMORY_PINNED = 1, /* host memory that a device can copy asynchronously */
  FERRY_MEMORY_DEVICE = 2, /* host code must not touch it, unless the backend is the host */
  FERRY_MEMORY_UNIFIED = 3 /* both sides may touch it */
};

/* The block is aligned to 256 bytes and not cleared. Zero bytes give a block too. On failure
 * *block is null. */
FERRY_API ferry_status ferry_malloc(void **block, size_t bytes, ferry_memtype type);

/* The calling thread's current device in the vendor's runtime, or the chosen one if it has none. */
enum { FERRY_DEVICE_CURRENT = -1 };

/* As ferry_malloc, on any device. */
FERRY_API ferry_status ferry_malloc_on(void **block, size_t bytes, ferry_memtype type,
                                       int32_t device);

/* All work on the block must be complete. Null is fine; any other pointer that ferry_malloc did not
 * return, or that is already free, is an error that changes nothing. */
FERRY_API ferry_status ferry_free(void *block);

/* As ferry_free, but the block is reused only after the work now queued on the stream. */
FERRY_API ferry_status ferry_free_async(void *block, ferry_stream *stream);

/* As ferry_free, but first waits for all work on the block's device, on whichever stream. */
FERRY_API ferry_status ferry_free_sync(void *block);

/* Copies between any two kinds of memory. The ranges are the same, or do not overlap. */
FERRY_API ferry_status ferry_memcpy(void *to, const void *from, size_t bytes, ferry_stream *stream);

/* Sets each byte to `value`, converted to unsigned char. */
FERRY_API ferry_status ferry_memset(void *to, int32_t value, size_t bytes, ferry_stream *stream);

/* Works for any pointer, whoever allocated it, interior ones included. Null and unknown pointers
 * are FERRY_MEMORY_HOST, and so is everything on the host backend. */
FERRY_API ferry_status ferry_memtype_of(const void *pointer, ferry_memtype *type);

#endif
