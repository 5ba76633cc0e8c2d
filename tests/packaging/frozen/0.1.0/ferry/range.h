/* Named profiler ranges. They nest, per thread, and never fail. */
#ifndef FERRY_RANGE_H
#define FERRY_RANGE_H

#include "status.h"

/* `name` is not read after the call returns. Only its first 4,096 bytes count, and ranges more than
 * 65,536 deep are ignored; each gives one warning. */
FERRY_API void ferry_range_push(const char *name);
FERRY_API void ferry_range_pop(void);

#endif
