/* Allocating, copying and identifying memory, on the host and on the chosen device. */
#ifndef FERRY_MEMORY_H
#define FERRY_MEMORY_H

#include "device.h"
#include "status.h"
#include "stream.h"

/* A kind of memory. */
typedef int32_t ferry_memtype;
/* The values of ferry_memtype. */
enum {
  /* Ordinary host memory, which is also called pageable. */
  FERRY_MEMORY_HOST = 0,
  /* Host memory that a device can copy while the host goes on. */
  FERRY_MEMORY_PINNED = 1,
  /* The device's own memory. Host code must not touch it, unless the backend is the host. */
  FERRY_MEMORY_DEVICE = 2,
  /* Memory that both the host and the device may touch. */
  FERRY_MEMORY_UNIFIED = 3
};

/* Takes a block from the pool. It is aligned to 256 bytes, and is not cleared. Zero bytes give a
 * block too. On failure `*block` is null. */
FERRY_API ferry_status ferry_malloc(void **block, size_t bytes, ferry_memtype type);

/* Allocates as ferry_malloc does, but on the device that you name, or on FERRY_DEVICE_CURRENT. */
FERRY_API ferry_status ferry_malloc_on(void **block, size_t bytes, ferry_memtype type,
                                       int32_t device);

/* Returns a block to the pool. All work on it must be complete. Null is fine. Any other pointer
 * that ferry_malloc did not return, or that is already free, is an error that changes nothing. */
FERRY_API ferry_status ferry_free(void *block);

/* Frees as ferry_free does, but the block is reused only after the work now queued on the
 * stream. */
FERRY_API ferry_status ferry_free_async(void *block, ferry_stream *stream);

/* Waits for all work on the block's device, on whichever stream, and then frees the block. */
FERRY_API ferry_status ferry_free_sync(void *block);

/* Copies between any two kinds of memory. The two ranges must be the same, or not overlap. */
FERRY_API ferry_status ferry_memcpy(void *to, const void *from, size_t bytes, ferry_stream *stream);

/* Sets each byte to `value`, converted to unsigned char. */
FERRY_API ferry_status ferry_memset(void *to, int32_t value, size_t bytes, ferry_stream *stream);

/* Gives the kind of memory that a pointer points into, whoever allocated it. Null and unknown
 * pointers are FERRY_MEMORY_HOST, and so is everything on the host backend. */
FERRY_API ferry_status ferry_memtype_of(const void *pointer, ferry_memtype *type);

#endif
