/* Mirrored buffers: a pinned host side and a device side of one size. On the host backend, and with
 * FERRY_UNIFIED=on, the two sides are one block and copies between them cost nothing. */
#ifndef FERRY_MIRROR_H
#define FERRY_MIRROR_H

#include "status.h"
#include "stream.h"

typedef struct ferry_mirror ferry_mirror;

/* Set struct_size before the call; ferry fills that many bytes. The pointers are never null, and
 * last until the buffer grows past its capacity. */
typedef struct ferry_mirror_info {
  size_t struct_size;
  size_t bytes;
  size_t capacity;
  void *host;
  void *device;
} ferry_mirror_info;

/* Neither side is cleared. On failure *mirror is null. */
FERRY_API ferry_status ferry_mirror_create(size_t bytes, ferry_mirror **mirror);

/* Waits for the device first. Null is fine. */
FERRY_API void ferry_mirror_destroy(ferry_mirror *mirror);

FERRY_API ferry_status ferry_mirror_describe(ferry_mirror *mirror, ferry_mirror_info *info);

/* Each side keeps the contents that still fit. Within the capacity the storage stays where it is;
 * past it, the call waits for the device and moves both sides. A failure changes nothing. */
FERRY_API ferry_status ferry_mirror_resize(ferry_mirror *mirror, size_t bytes);

/* Copy a range from the host side to the device side, and back. */
FERRY_API ferry_status ferry_mirror_upload(ferry_mirror *mirror, size_t offset, size_t bytes,
                                           ferry_stream *stream);
FERRY_API ferry_status ferry_mirror_download(ferry_mirror *mirror, size_t offset, size_t bytes,
                                             ferry_stream *stream);

#endif
