/* Status codes and error messages. A call that fails returns a status. It does not abort or
 * throw. */
#ifndef FERRY_STATUS_H
#define FERRY_STATUS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
/* Marks a function that the libraries export. */
#define FERRY_API extern "C" __attribute__((visibility("default")))
#else
#define FERRY_API extern __attribute__((visibility("default")))
#endif

/* The result of a call. Later releases may add codes, so treat any value but FERRY_SUCCESS as a
 * failure. ferry_last_error gives the cause. */
typedef int32_t ferry_status;
/* The values of ferry_status. */
enum {
  /* The call did its work, or queued it on the stream. */
  FERRY_SUCCESS = 0,
  /* An argument or a setting is wrong. Nothing was changed. */
  FERRY_INVALID_ARGUMENT = 1,
  /* The request is valid, but this backend cannot serve it. */
  FERRY_UNSUPPORTED = 2,
  /* Host or device memory ran out, even after ferry had released its idle memory. */
  FERRY_OUT_OF_MEMORY = 3,
  /* The backend that was asked for cannot run on this node. */
  FERRY_UNAVAILABLE = 4,
  /* The backend or the system failed. The call's outputs are undefined. */
  FERRY_FAILURE = 5
};

/* Gives the message of this thread's latest failure. It names the call, the value at fault and the
 * remedy. The text is never null, belongs to ferry, and lasts until the thread's next failure. */
FERRY_API const char *ferry_last_error(void);

/* Makes a copy of `message` the text of ferry_last_error, and returns `status`. This is for
 * libraries that are built on ferry. */
FERRY_API ferry_status ferry_set_last_error(ferry_status status, const char *message);

#endif
