/* Status codes and error text. No ferry call aborts or throws. */
#ifndef FERRY_STATUS_H
#define FERRY_STATUS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FERRY_API extern "C" __attribute__((visibility("default")))
#else
#define FERRY_API extern __attribute__((visibility("default")))
#endif

/* Later releases may add codes: treat any value but FERRY_SUCCESS as a failure. */
typedef int32_t ferry_status;
enum {
  FERRY_SUCCESS = 0,
  FERRY_INVALID_ARGUMENT = 1, /* an argument or a setting is wrong; nothing was changed */
  FERRY_UNSUPPORTED = 2,      /* a valid request that this backend cannot serve */
  FERRY_OUT_OF_MEMORY = 3,
  FERRY_UNAVAILABLE = 4, /* the backend that was asked for cannot run on this node */
  FERRY_FAILURE = 5      /* the backend or the system failed; outputs are undefined */
};

/* This thread's latest failure: what failed, the value and the remedy. Never null. The text is
 * ferry's, and lasts until the thread's next failure. */
FERRY_API const char *ferry_last_error(void);

/* For libraries built on ferry: makes a copy of `message` that text, and returns `status`. */
FERRY_API ferry_status ferry_set_last_error(ferry_status status, const char *message);

#endif
