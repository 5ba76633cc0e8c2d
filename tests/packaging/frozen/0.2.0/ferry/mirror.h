/* Mirrored buffers. Each has a side in pinned host memory and a side in device memory, of one size.
 * On the host backend, and with FERRY_UNIFIED=on, the two sides are one block and copies between
 * them cost nothing. */
#ifndef FERRY_MIRROR_H
#define FERRY_MIRROR_H

#include "status.h"
#include "stream.h"

/* A mirrored buffer. */
typedef struct ferry_mirror ferry_mirror;

/* What ferry_mirror_describe reports. Set struct_size before the call, and ferry fills that many
 * bytes. The pointers are never null, and last until the buffer grows past its capacity. */
typedef struct ferry_mirror_info {
  size_t struct_size; /* sizeof this struct */
  size_t bytes;       /* the size of each side */
  size_t capacity;    /* the size to which it can grow without moving */
  void *host;         /* the host side */
  void *device;       /* the device side */
} ferry_mirror_info;

/* Makes a buffer on the chosen device. Neither side is cleared. On failure `*mirror` is null. */
FERRY_API ferry_status ferry_mirror_create(size_t bytes, ferry_mirror **mirror);

/* Waits for the device, and frees both sides. Null is fine. */
FERRY_API void ferry_mirror_destroy(ferry_mirror *mirror);

/* Gives the buffer's size and the addresses of its sides. */
FERRY_API ferry_status ferry_mirror_describe(ferry_mirror *mirror, ferry_mirror_info *info);

/* Changes the size. Each side keeps the contents that still fit. Within the capacity, the storage
 * stays where it is. Past it, the call waits for the device and moves both sides. A failure changes
 * nothing. */
FERRY_API ferry_status ferry_mirror_resize(ferry_mirror *mirror, size_t bytes);

/* Copies a range of bytes from the host side to the device side. */
FERRY_API ferry_status ferry_mirror_upload(ferry_mirror *mirror, size_t offset, size_t bytes,
                                           ferry_stream *stream);

/* Copies a range of bytes from the device side to the host side. */
FERRY_API ferry_status ferry_mirror_download(ferry_mirror *mirror, size_t offset, size_t bytes,
                                             ferry_stream *stream);

#endif
