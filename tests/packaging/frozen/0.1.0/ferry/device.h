/* Devices. The choice is per process; plans, streams, events and blocks keep the device they were
 * made on. The host backend has one device, whose memory is ordinary memory. */
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#include "status.h"

/* Set struct_size before the call; ferry fills that many bytes. */
typedef struct ferry_device_info {
  size_t struct_size;
  uint64_t total_bytes;
  uint64_t free_bytes;
  char name[256];
} ferry_device_info;

/* Whose devices and streams these are, such as "cuda", "hip" or "host", whatever is stacked on it.
 * The text lasts as long as the process. */
FERRY_API ferry_status ferry_device_api(const char **api);

FERRY_API ferry_status ferry_device_count(int32_t *count);

/* Chooses the device for everything made from now on. */
FERRY_API ferry_status ferry_device_set(int32_t device);

/* The chosen device. Without ferry_device_set it is the first of: FERRY_DEVICE, the device on which
 * the caller already has a context, and the node-local rank modulo the device count. */
FERRY_API ferry_status ferry_device_get(int32_t *device);

/* Makes the chosen device the vendor's current one on this thread, for the caller's own calls. */
FERRY_API ferry_status ferry_device_activate(void);

/* Describes the chosen device. */
FERRY_API ferry_status ferry_device_describe(ferry_device_info *info);

/* Waits for all work on the chosen device, the caller's own kernels included. */
FERRY_API ferry_status ferry_device_synchronize(void);

#endif
