/* Profiler ranges. A range is a named stretch of time on one thread. Ranges nest, and these calls
 * never fail. */
#ifndef FERRY_RANGE_H
#define FERRY_RANGE_H

#include "status.h"

/* Starts a range. `name` is not read after the call returns. Only its first 4,096 bytes count, and
 * a range more than 65,536 deep is ignored. Each of those limits gives one warning. */
FERRY_API void ferry_range_push(const char *name);

/* Ends the innermost range of this thread. */
FERRY_API void ferry_range_pop(void);

#endif
