/* The pool behind ferry_malloc and ferry's own scratch. For each kind of memory on each device it
 * holds at most 1.5 times the most that was ever in use at once. */
#ifndef FERRY_POOL_H
#define FERRY_POOL_H

#include "memory.h"

/* Set struct_size before the call; ferry fills that many bytes. */
typedef struct ferry_pool_stats {
  size_t struct_size;
  uint64_t held;        /* bytes taken from the backend, idle blocks included */
  uint64_t in_use;      /* bytes asked for and not yet reusable */
  uint64_t peak;        /* the most that in_use has been */
  uint64_t allocations; /* made by the backend */
} ferry_pool_stats;

/* Sums over devices. */
FERRY_API ferry_status ferry_pool_stats_get(ferry_memtype type, ferry_pool_stats *stats);

/* Gives a table of those figures to `print`, a line at a time and without line ends. With a null
 * `print` it goes to stdout. */
FERRY_API ferry_status ferry_pool_print(void (*print)(void *context, const char *line),
                                        void *context);

/* Waits for blocks freed on streams, then gives back every idle block and cached vendor plan. */
FERRY_API ferry_status ferry_pool_trim(void);

#endif
