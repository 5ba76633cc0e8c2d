/* Choosing and describing a device. One device is chosen for the whole process. A plan, stream,
 * event or block keeps the device that it was made on. The host backend has one device, whose
 * memory is ordinary memory. */
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#include "status.h"

/* What ferry_device_describe reports. Set struct_size before the call, and ferry fills that many
 * bytes. */
typedef struct ferry_device_info {
  size_t struct_size;   /* sizeof this struct */
  uint64_t total_bytes; /* the size of the device's memory */
  uint64_t free_bytes;  /* how much of it is free now */
  char name[256];       /* the device's name, ending in a null character */
} ferry_device_info;

/* Says whose devices and streams are in use, such as "cuda", "hip" or "host". A plugin that is
 * stacked on that backend does not change the answer. The text lasts as long as the process. */
FERRY_API ferry_status ferry_device_api(const char **api);

/* Gives the number of devices that the backend sees. */
FERRY_API ferry_status ferry_device_count(int32_t *count);

/* Chooses the device for everything that is made from now on. Devices count from 0. */
FERRY_API ferry_status ferry_device_set(int32_t device);

/* Gives the chosen device. Until ferry_device_set is called, that is the first of these that
 * applies:
 *
 *  - the setting FERRY_DEVICE;
 *  - a device on which the caller already has a context;
 *  - the rank's number within its node, modulo the device count.
 *
 * An MPICH with CUDA support makes a context on device 0 in MPI_Init. Under such an MPI, a context
 * on that device does not count. */
FERRY_API ferry_status ferry_device_get(int32_t *device);

/* Special device numbers. */
enum {
  /* The calling thread's current device in the vendor's runtime, or else the chosen one. */
  FERRY_DEVICE_CURRENT = -1,
  /* The device that is chosen for the whole process. */
  FERRY_DEVICE_CHOSEN = -2
};

/* Chooses a device for this thread alone, until it is called with FERRY_DEVICE_CHOSEN. `before`
 * gets the number that undoes the call, and may be null. */
FERRY_API ferry_status ferry_device_override(int32_t device, int32_t *before);

/* Makes the chosen device the vendor's current one on this thread, for the caller's own calls. */
FERRY_API ferry_status ferry_device_activate(void);

/* Describes the chosen device. */
FERRY_API ferry_status ferry_device_describe(ferry_device_info *info);

/* Waits for all work on the chosen device, the caller's own kernels included. */
FERRY_API ferry_status ferry_device_synchronize(void);

#endif
