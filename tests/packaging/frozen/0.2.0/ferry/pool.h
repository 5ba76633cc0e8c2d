/* The pool, which keeps freed blocks for reuse. It serves ferry_malloc and ferry's own scratch. For
 * each kind of memory on each device, it holds at most 1.5 times the most that was ever in use at
 * once. */
#ifndef FERRY_POOL_H
#define FERRY_POOL_H

#include "memory.h"

/* What ferry_pool_stats_get reports. Set struct_size before the call, and ferry fills that many
 * bytes. */
typedef struct ferry_pool_stats {
  size_t struct_size;   /* sizeof this struct */
  uint64_t held;        /* bytes taken from the backend, idle blocks included */
  uint64_t in_use;      /* bytes asked for and not yet reusable */
  uint64_t peak;        /* the most that in_use has been */
  uint64_t allocations; /* how often the pool has asked the backend for memory */
} ferry_pool_stats;

/* Gives the figures for one kind of memory, summed over the devices. */
FERRY_API ferry_status ferry_pool_stats_get(ferry_memtype type, ferry_pool_stats *stats);

/* Gives a table of those figures to `print`, a line at a time and without line ends. With a null
 * `print` it goes to stdout. */
FERRY_API ferry_status ferry_pool_print(void (*print)(void *context, const char *line),
                                        void *context);

/* Waits for blocks that were freed on streams. Then it gives every idle block back to the backend,
 * and destroys the vendor's cached FFT plans. */
FERRY_API ferry_status ferry_pool_trim(void);

#endif
