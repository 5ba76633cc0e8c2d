/* The interface between ferry and a backend. A plugin is a shared library named ferry-<name>.so or
 * ferry-<name>.<variant>.so. It defines ferry_plugin_entry and does not link libferry. */
#ifndef FERRY_PLUGIN_H
#define FERRY_PLUGIN_H

#include "ferry.h"

/* Within one major, older and newer plugins both load, because:
 *  - Every struct starts with struct_size, has no implicit padding and grows only at its end. Check
 *    struct_size before reading a field that the first release of this major lacked.
 *  - A group never gains entries; new ones form a new group. A group is absent or complete.
 *  - No C++ type, exception or ownership of memory crosses. The layer that made an object destroys
 *    it.
 * No entry that touches a device is called in a child of fork.
 * Every entry is thread-safe and takes its group's context first. One that fails calls the `fail`
 * service and returns its status. */
#define FERRY_PLUGIN_ABI_MAJOR 1

/* Before an entry that works on a device, the core has made that device current.
 *
 * A `stream` is an object of the table's stream group, or null for the vendor's legacy default
 * stream. Where a vendor has no current device or default stream, the plugin keeps its own. Entries
 * need only queue their work: the core waits where ferry's caller must. */

typedef struct ferry_allocation_group {
  size_t struct_size;
  void *context;
  /* At least one byte, aligned to 256. A full memory is FERRY_OUT_OF_MEMORY, and a type that the
   * device lacks is FERRY_UNSUPPORTED. The table's `locate` must know the block. */
  ferry_status (*allocate)(void *context, size_t bytes, ferry_memtype type, void **block);
  ferry_status (*release)(void *context, void *block, size_t bytes, ferry_memtype type);
} ferry_allocation_group;

typedef struct ferry_memory_group {
  size_t struct_size;
  void *context;
  /* Any pointer. `device` is read only for FERRY_MEMORY_DEVICE: memory the host cannot reach. A
   * pointer that the backend does not know is FERRY_MEMORY_HOST. */
  ferry_status (*locate)(void *context, const void *pointer, ferry_memtype *type, int32_t *device);
  /* Neither gets zero bytes. Pageable memory is finished with once the stream has been awaited. */
  ferry_status (*copy)(void *context, void *to, const void *from, size_t bytes, void *stream);
  ferry_status (*fill)(void *context, void *to, int32_t value, size_t bytes, void *stream);
} ferry_memory_group;

/* Brings a memory space of its own, so it needs the allocation, memory and stream groups too, and
 * hides the transform groups beneath it. */
typedef struct ferry_device_group {
  size_t struct_size;
  void *context;
  ferry_status (*count)(void *context, int32_t *count);
  /* These two make no context. The first gives the calling thread's device, and the second a device
   * on which the caller already has a context, the thread's own for preference. -1 is none. */
  ferry_status (*current)(void *context, int32_t *device);
  ferry_status (*in_use)(void *context, int32_t *device);
  ferry_status (*select)(void *context, int32_t device);
  ferry_status (*describe)(void *context, ferry_device_info *info);
  ferry_status (*synchronize)(void *context);
} ferry_device_group;

typedef struct ferry_stream_group {
  size_t struct_size;
  void *context;
  const char *api; /* whose handles `wrap` and `handle` deal in, such as "cuda" */
  ferry_status (*create)(void *context, void **stream);
  ferry_status (*wrap)(void *context, void *handle, void **stream);
  ferry_status (*handle)(void *context, void *stream, void **handle);
  ferry_status (*synchronize)(void *context, void *stream);
  ferry_status (*wait)(void *context, void *stream, void *event);
  void (*destroy)(void *context, void *stream);
  ferry_status (*event_create)(void *context, void **event);
  ferry_status (*event_record)(void *context, void *event, void *stream);
  ferry_status (*event_query)(void *context, void *event, int32_t *complete);
  ferry_status (*event_synchronize)(void *context, void *event);
  void (*event_destroy)(void *context, void *event);
} ferry_stream_group;

/* The core matches each pop with a push on the same thread. */
typedef struct ferry_range_group {
  size_t struct_size;
  void *context;
  void (*push)(void *context, const char *name);
  void (*pop)(void *context);
} ferry_range_group;

/* One call of a transform, scatter or gather. The core has checked it, and has moved both arrays to
 * device or unified memory if the table has devices of its own. */
typedef struct ferry_work {
  size_t struct_size;
  const void *input;
  void *output;
  int64_t count;          /* fields, or planes; at least 1 */
  int64_t input_distance; /* in elements; meaningless if count is 1 */
  int64_t output_distance;
  double scale; /* 1 for FFTs and planes */
  void *stream;
} ferry_work;

typedef ferry_status (*ferry_run_entry)(void *context, void *plan, const ferry_work *work);

/* Called after the plan's work is complete. */
typedef void (*ferry_destroy_entry)(void *context, void *plan);

/* In the four transform groups, `create` gets a checked descriptor of a shape that is not empty,
 * and may answer FERRY_UNSUPPORTED: the core then composes the work from other groups, or stages it
 * through the host. The public headers define what each entry computes. */

/* The descriptor has every stride filled in, and n = 1 past its rank. Replacing this group hides
 * the pw and halves groups beneath. */
typedef struct ferry_fft_group {
  size_t struct_size;
  void *context;
  ferry_status (*create)(void *context, const ferry_fft_desc *desc, void **plan);
  ferry_run_entry forward;
  ferry_run_entry backward;
  ferry_destroy_entry destroy;
} ferry_fft_group;

typedef struct ferry_map_group {
  size_t struct_size;
  void *context;
  ferry_status (*create)(void *context, const ferry_map_desc *desc, void **map);
  ferry_run_entry gather;
  ferry_run_entry scatter;
  ferry_destroy_entry destroy;
} ferry_map_group;

typedef struct ferry_pw_group {
  size_t struct_size;
  void *context;
  ferry_status (*create)(void *context, const ferry_pw_desc *desc, void **plan);
  ferry_run_entry forward;
  ferry_run_entry backward;
  ferry_destroy_entry destroy;
} ferry_pw_group;

/* The last three entries take plans of both kinds. */
typedef struct ferry_halves_group {
  size_t struct_size;
  void *context;
  ferry_status (*create_planes)(void *context, const ferry_plane_desc *desc, void **plan);
  ferry_status (*create_sticks)(void *context, const ferry_stick_desc *desc, void **plan);
  ferry_run_entry forward;
  ferry_run_entry backward;
  ferry_destroy_entry destroy;
} ferry_halves_group;

/* In a plugin's table, a null group keeps the one beneath. In the table beneath, only the four
 * transform groups can be null. Tables and groups last as long as the process. */
typedef struct ferry_table {
  size_t struct_size;
  const ferry_allocation_group *allocation;
  const ferry_memory_group *memory;
  const ferry_device_group *devices;
  const ferry_stream_group *streams;
  const ferry_range_group *ranges;
  const ferry_fft_group *fft;
  const ferry_map_group *map;
  const ferry_pw_group *pw;
  const ferry_halves_group *halves;
} ferry_table;

enum { FERRY_LOG_ERROR = 0, FERRY_LOG_WARN = 1, FERRY_LOG_INFO = 2, FERRY_LOG_DEBUG = 3 };

/* What the core does for a plugin. It lasts as long as the process. Texts are copied. */
typedef struct ferry_services {
  size_t struct_size;
  /* The host backend. Its entries are synchronous, and take only memory that the host can reach. */
  const ferry_table *host;
  /* Sets the thread's error text and returns `status`. */
  ferry_status (*fail)(ferry_status status, const char *message);
  void (*log)(int32_t level, const char *message);
  /* The next five are for entries, not for probe or activate. */
  void (*range_push)(const char *name);
  void (*range_pop)(void);
  /* Pool memory on the current device, for work on `stream`. Release it before the entry returns:
   * other streams get it only after the work queued so far. */
  ferry_status (*scratch_acquire)(size_t bytes, ferry_memtype type, void *stream, void **block);
  void (*scratch_release)(void *block, void *stream);
  /* For a vendor call that ran out of memory, before it is tried again. Hold no lock. */
  ferry_status (*release_idle_memory)(void);
  /* `reclaim` drops a cache's idle contents. The pool calls it, with no lock held, when memory runs
   * out and in ferry_finalize. */
  ferry_status (*add_reclaimer)(void (*reclaim)(void *context), void *context);
  /* From probe or activate: a few words on what was found, such as a runtime's file, which
   * ferry-info shows with the plugin. */
  void (*note)(const char *text);
} ferry_services;

typedef struct ferry_plugin {
  size_t struct_size;
  int64_t abi_major; /* FERRY_PLUGIN_ABI_MAJOR; stands here in every major */
  /* The soname of the vendor runtime that this variant links, or null. A variant whose runtime the
   * process has already loaded is preferred. */
  const char *runtime_library;
  /* Says whether the plugin can run here, and makes no device context. `auto` takes the highest
   * priority, and never 0. FERRY_UNAVAILABLE means that the node has no such device; any other
   * failure means that it has one that cannot be used, and `auto` warns. */
  ferry_status (*probe)(const ferry_services *services, int32_t *priority);
  /* Gives the groups that replace those beneath, and makes no device context. If a later layer
   * fails, the stack is dropped, and this may be called again for another. */
  ferry_status (*activate)(const ferry_services *services, const ferry_table *beneath,
                           const ferry_table **table);
} ferry_plugin;

/* The one symbol that a plugin exports. Its result lasts as long as the plugin is loaded. */
FERRY_API const ferry_plugin *ferry_plugin_entry(void);

#endif
