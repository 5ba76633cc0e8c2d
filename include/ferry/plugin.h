/* ferry's vtable, and the plugins that fill it.
 *
 * An entry is a function that the core calls. A group is a struct of entries that belong together.
 * The vtable, ferry_table, holds one pointer for each group. The host backend fills all of it, and
 * each plugin then replaces some groups of the table beneath it.
 *
 * A plugin is a shared library named `ferry-NAME.so` or `ferry-NAME.VARIANT.so`. It defines
 * ferry_plugin_entry, and does not link libferry. No C++ type, exception or ownership of memory
 * crosses between the two, so the layer that made an object destroys it. */
#ifndef FERRY_PLUGIN_H
#define FERRY_PLUGIN_H

#include "ferry.h"

/* The version of this interface. A plugin that was built for another is rejected. */
#define FERRY_PLUGIN_ABI_MAJOR 3

/* One of several ways in which a group can do a plan's work. The core tries each on the device, and
 * keeps the fastest that is right. */
typedef struct ferry_route {
  const char *name; /* for messages */
  /* Not 0 if the user has named this route. No later one is then tried on a plan that it takes, and
   * its wrong number is an error. */
  int64_t is_named;
} ferry_route;

/* The most routes that a group can offer. */
#define FERRY_MOST_ROUTES 6

/* The route that `create` is asked for, from its descriptor's flags. It is 0 for a group that
 * offers none. A layer that passes the descriptor on asks for the same route. */
#define FERRY_ROUTE_OF(flags) ((flags) / 256)

/* The vtable. In a plugin's table, a null group keeps the one beneath. A group is absent or
 * complete, but for the two groups of operators. In the table beneath, only the groups from `fft`
 * on can be null. Tables and groups last as long as the process. */
typedef struct ferry_table {
  size_t struct_size;                                       /* sizeof this struct */
  const struct ferry_allocation_group *allocation;          /* memory for the pool */
  const struct ferry_memory_group *memory;                  /* pointer kinds, copies and fills */
  const struct ferry_device_group *devices;                 /* devices */
  const struct ferry_stream_group *streams;                 /* streams and events */
  const struct ferry_range_group *ranges;                   /* profiler ranges */
  const struct ferry_fft_group *fft;                        /* plain FFTs */
  const struct ferry_map_group *map;                        /* gather and scatter */
  const struct ferry_pw_group *pw;                          /* the plane-wave transform */
  const struct ferry_halves_group *halves;                  /* its two halves */
  const struct ferry_operator_group *operators;             /* those of operators.h */
  const struct ferry_pointwise_group *pointwise;            /* arithmetic on each point */
  const struct ferry_partial_group *partial;                /* partial transforms */
  const struct ferry_plane_operator_group *plane_operators; /* apply and density on planes */
  /* Says what work one of this table's groups takes, as FERRY_TAKES_ constants. The core hands it
   * nothing else. For either group of operators, the question is about one plan, and 0 declines
   * that plan. Otherwise `plan` is null. A table with no `takes` gets FERRY_TAKES_DOUBLE alone. A
   * group that wraps one beneath can return beneath->takes(that group, plan). */
  uint64_t (*takes)(const void *group, void *plan);
  /* Lists the routes of this table's fft, map, pw or halves group, with the default first, and sets
   * `count`. The list lasts as long as the process. A null list or entry means one route. */
  const ferry_route *(*routes)(const void *group, int32_t *count);
  /* For a table with devices that a caller can reset behind ferry's back, and otherwise null. It
   * counts the resets of one device so far. When the count grows, the core reuses no block that it
   * holds, and refuses the older plans. The plugin must still take their destruction. */
  uint64_t (*resets)(int32_t device);
} ferry_table;

/* The answers of a table's `takes`. Combine them with `|`. */
enum {
  /* Arrays of doubles. */
  FERRY_TAKES_DOUBLE = 1,
  /* Arrays of floats: FERRY_SINGLE, in the flags of a descriptor or a pointwise call. */
  FERRY_TAKES_SINGLE = 2,
  /* Grids whose `padded_n` exceeds n. That member is always filled in, and never 0. */
  FERRY_TAKES_PADDING = 4,
  /* FFTs with FERRY_FFT_IDLE_LAST. */
  FERRY_TAKES_IDLE_AXIS = 8
};

/* Every entry is thread-safe, and takes its group's context first. An entry that fails calls the
 * `fail` service, and returns its status. Before an entry that works on a device, the core has made
 * that device current. No such entry is called in a child of fork.
 *
 * A `stream` is an object of the table's stream group, or null for the vendor's legacy default
 * stream. Where a vendor has no current device or default stream, the plugin keeps its own. Entries
 * need only queue their work, because the core waits where ferry's caller must.
 *
 * With FERRY_SINGLE, a float holds each scale, weight and `keep` that an entry gets. The core
 * applies any other itself. */

/* Where the pool gets its memory. */
typedef struct ferry_allocation_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Allocates at least one byte, aligned to 256. A full memory is FERRY_OUT_OF_MEMORY, and a type
   * that the device lacks is FERRY_UNSUPPORTED. The table's `locate` must know the block. */
  ferry_status (*allocate)(void *context, size_t bytes, ferry_memtype type, void **block);
  /* Frees a block. `bytes` and `type` are those that it was allocated with. */
  ferry_status (*release)(void *context, void *block, size_t bytes, ferry_memtype type);
} ferry_allocation_group;

/* Identifying, copying and filling memory. */
typedef struct ferry_memory_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Gives the kind of memory behind any pointer. One that the backend does not know is
   * FERRY_MEMORY_HOST. `device` is read only for FERRY_MEMORY_DEVICE, which is memory that the host
   * cannot reach. */
  ferry_status (*locate)(void *context, const void *pointer, ferry_memtype *type, int32_t *device);
  /* Copies at least one byte. Pageable memory is finished with once the stream has been awaited. */
  ferry_status (*copy)(void *context, void *to, const void *from, size_t bytes, void *stream);
  /* Sets at least one byte to `value`, with the same rule for pageable memory. */
  ferry_status (*fill)(void *context, void *to, int32_t value, size_t bytes, void *stream);
} ferry_memory_group;

/* The backend's devices. They bring a memory space of their own, so this group needs the
 * allocation, memory and stream groups too. It hides every group beneath it from `fft` on. */
typedef struct ferry_device_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Gives the number of devices. */
  ferry_status (*count)(void *context, int32_t *count);
  /* Gives the calling thread's device, or -1 for none. It makes no context. */
  ferry_status (*current)(void *context, int32_t *device);
  /* Gives a device on which the caller already has a context, or -1 for none. It prefers the
   * thread's own device, and makes no context. */
  ferry_status (*in_use)(void *context, int32_t *device);
  /* Makes a device current on this thread. */
  ferry_status (*select)(void *context, int32_t device);
  /* Describes the current device. */
  ferry_status (*describe)(void *context, ferry_device_info *info);
  /* Waits for all work on the current device. */
  ferry_status (*synchronize)(void *context);
} ferry_device_group;

/* The streams and events of stream.h. */
typedef struct ferry_stream_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  const char *api;    /* whose handles `wrap` and `handle` deal in, such as "cuda" */
  /* Makes a stream on the current device. */
  ferry_status (*create)(void *context, void **stream);
  /* Makes a stream from a vendor's handle, which stays the caller's. */
  ferry_status (*wrap)(void *context, void *handle, void **stream);
  /* Gives a stream's vendor handle. */
  ferry_status (*handle)(void *context, void *stream, void **handle);
  /* Waits for a stream's work. */
  ferry_status (*synchronize)(void *context, void *stream);
  /* Makes a stream's later work wait for an event. */
  ferry_status (*wait)(void *context, void *stream, void *event);
  /* Destroys what `create` or `wrap` made. */
  void (*destroy)(void *context, void *stream);
  /* Makes an event on the current device. */
  ferry_status (*event_create)(void *context, void **event);
  /* Places an event after a stream's queued work. */
  ferry_status (*event_record)(void *context, void *event, void *stream);
  /* Says whether an event is complete, without waiting. */
  ferry_status (*event_query)(void *context, void *event, int32_t *complete);
  /* Waits for an event. */
  ferry_status (*event_synchronize)(void *context, void *event);
  /* Destroys an event. */
  void (*event_destroy)(void *context, void *event);
} ferry_stream_group;

/* The vendor's profiler ranges. The core matches each pop with a push on the same thread. */
typedef struct ferry_range_group {
  size_t struct_size;                            /* sizeof this struct */
  void *context;                                 /* passed to each entry */
  void (*push)(void *context, const char *name); /* starts a range */
  void (*pop)(void *context);                    /* ends the innermost one */
} ferry_range_group;

/* One call of a transform, scatter or gather. The core has checked it, and has moved both arrays to
 * device or unified memory if the table has devices of its own. */
typedef struct ferry_work {
  size_t struct_size;      /* sizeof this struct */
  const void *input;       /* the first field that is read */
  void *output;            /* the first field that is written */
  int64_t count;           /* fields, or planes; at least 1 */
  int64_t input_distance;  /* in elements; meaningless if count is 1 */
  int64_t output_distance; /* the same for the output */
  double scale;            /* the factor on the result; 1 for FFTs and planes */
  void *stream;            /* where to queue the work */
} ferry_work;

/* An entry that runs a plan. The public headers define what each one computes. */
typedef ferry_status (*ferry_run_entry)(void *context, void *plan, const ferry_work *work);

/* An entry that destroys a plan. It is called after the plan's work is complete. */
typedef void (*ferry_destroy_entry)(void *context, void *plan);

/* The transform groups are fft, map, pw, halves and partial. Their `create` gets a checked
 * descriptor of a shape that is not empty, and never FERRY_ON_HOST. It may answer
 * FERRY_UNSUPPORTED. The core then composes the work from other groups, or stages it through the
 * host. */

/* The FFTs of fft.h. Replacing this group hides pw, halves and partial beneath it. */
typedef struct ferry_fft_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Makes a plan. The descriptor has every stride filled in, and n = 1 past its rank. */
  ferry_status (*create)(void *context, const ferry_fft_desc *desc, void **plan);
  ferry_run_entry forward;     /* from signals to spectra */
  ferry_run_entry backward;    /* from spectra to signals */
  ferry_destroy_entry destroy; /* destroys a plan */
} ferry_fft_group;

/* The gather and scatter of map.h. Replacing this group hides partial beneath it. */
typedef struct ferry_map_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Makes a map. */
  ferry_status (*create)(void *context, const ferry_map_desc *desc, void **map);
  ferry_run_entry gather;      /* from boxes to lists */
  ferry_run_entry scatter;     /* from lists to boxes */
  ferry_destroy_entry destroy; /* destroys a map */
} ferry_map_group;

/* The plane-wave transform of pw.h. Replacing or hiding this group hides the operators beneath it,
 * which would misread its plans. That holds even if their pointer was copied. */
typedef struct ferry_pw_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Makes a plan. */
  ferry_status (*create)(void *context, const ferry_pw_desc *desc, void **plan);
  ferry_run_entry forward;     /* from grids to coefficients */
  ferry_run_entry backward;    /* from coefficients to grids */
  ferry_destroy_entry destroy; /* destroys a plan */
} ferry_pw_group;

/* The two halves of pw_halves.h. The last three entries take plans of both kinds. */
typedef struct ferry_halves_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Makes a plan for the transform along x and y. */
  ferry_status (*create_planes)(void *context, const ferry_plane_desc *desc, void **plan);
  /* Makes a plan for the transform along z. */
  ferry_status (*create_sticks)(void *context, const ferry_stick_desc *desc, void **plan);
  ferry_run_entry forward;     /* from planes to sticks, or from sticks to coefficients */
  ferry_run_entry backward;    /* the other way */
  ferry_destroy_entry destroy; /* destroys a plan */
} ferry_halves_group;

/* The operators of operators.h, on plans that the table's pw group made. A layer with no pw group
 * of its own can only wrap the operators beneath, and gets no plan that those decline.
 *
 * The core has checked the arguments and moved the arrays, as for a ferry_work, and `count` is at
 * least 1. `weights` is never null, and lasts until the entry returns. A spinor's four grids have
 * no gap, and their distance is 0. An entry that answers FERRY_OUT_OF_MEMORY must not have queued a
 * write to the output, because the core tries it again. Any entry may be null, and the core then
 * composes that operator. */
typedef struct ferry_operator_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Does ferry_pw_apply. `output_plan` is the plan of F, and may be `plan`. The member of `args`
   * with that name is null. */
  ferry_status (*apply)(void *context, void *plan, void *output_plan, const ferry_apply_args *args,
                        double scale, void *stream);
  /* Does ferry_pw_add_density. */
  ferry_status (*add_density)(void *context, void *plan, const ferry_density_args *args,
                              double scale, void *stream);
  /* Does ferry_pw_convolve. */
  ferry_status (*convolve)(void *context, void *plan, const ferry_convolve_args *args, double scale,
                           void *stream);
  /* Does ferry_pw_exchange on grids, for at least one orbital. No weights are null, `components` is
   * 1 or 2, and an orbital_output is added to, whatever `keep` is. It gets with_itself or an
   * orbital_output only where one round trip is exact for both pairs. It may answer
   * FERRY_UNSUPPORTED before it writes, and the core then composes it from `convolve`. */
  ferry_status (*exchange)(void *context, void *plan, const ferry_exchange_args *args, double scale,
                           void *stream);
} ferry_operator_group;

/* The operators of pw_halves.h, on plane plans that the table's halves group made. The rules for
 * ferry_operator_group hold, with `halves` in the place of `pw`. The planes of the potential and
 * the density are consecutive. */
typedef struct ferry_plane_operator_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Does ferry_plane_apply. The input and the output are sticks, and may be one array. */
  ferry_status (*apply)(void *context, void *plan, const ferry_work *work, const void *potential);
  /* Does ferry_plane_add_density. The output is the density, and the scale is the weight. */
  ferry_run_entry add_density;
} ferry_plane_operator_group;

/* The arithmetic of pointwise.h, from which the core composes operators. */
typedef struct ferry_pointwise_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Does ferry_pointwise. The arguments are checked and not empty, and the arrays have been
   * moved. */
  ferry_status (*run)(void *context, const ferry_pointwise_args *args, double scale, void *stream);
} ferry_pointwise_group;

/* The partial transforms of partial.h. */
typedef struct ferry_partial_group {
  size_t struct_size; /* sizeof this struct */
  void *context;      /* passed to each entry */
  /* Makes a plan. The descriptor has n = 1 past its rank. If it declines one with a map, the core
   * asks again without, and does the map apart. */
  ferry_status (*create)(void *context, const ferry_partial_desc *desc, void **plan);
  ferry_run_entry forward;     /* from signals to spectra, or to the map's lists */
  ferry_run_entry backward;    /* the other way */
  ferry_destroy_entry destroy; /* destroys a plan */
} ferry_partial_group;

/* The levels of the `log` service. */
enum {
  FERRY_LOG_ERROR = 0, /* a failure that no status can report */
  FERRY_LOG_WARN = 1,  /* something that the user should put right */
  FERRY_LOG_INFO = 2,  /* a choice that ferry made, such as staging */
  FERRY_LOG_DEBUG = 3  /* detail for developers */
};

/* What the core does for a plugin. It lasts as long as the process, and copies the texts that it is
 * given. The services for ranges, scratch and idle memory are for entries, and not for probe or
 * activate. */
typedef struct ferry_services {
  size_t struct_size; /* sizeof this struct */
  /* The host backend. Its entries are synchronous, and take only memory that the host can reach. */
  const ferry_table *host;
  /* Sets the thread's error text and returns `status`. */
  ferry_status (*fail)(ferry_status status, const char *message);
  /* Prints a message, if the setting FERRY_LOG asks for this level. */
  void (*log)(int32_t level, const char *message);
  /* Starts a range, as ferry_range_push does. */
  void (*range_push)(const char *name);
  /* Ends the innermost range. */
  void (*range_pop)(void);
  /* Takes pool memory on the current device, for work on `stream`. */
  ferry_status (*scratch_acquire)(size_t bytes, ferry_memtype type, void *stream, void **block);
  /* Returns that memory. Call it before the entry returns. Other streams get the block only after
   * the work queued so far. */
  void (*scratch_release)(void *block, void *stream);
  /* Releases idle memory, so that a vendor call that ran out can be tried again. Hold no lock. */
  ferry_status (*release_idle_memory)(void);
  /* Registers a function that drops a cache's idle contents. The pool calls it, with no lock held,
   * when memory runs out and in ferry_finalize. */
  ferry_status (*add_reclaimer)(void (*reclaim)(void *context), void *context);
  /* Records a few words on what probe or activate found, such as a runtime's file. ferry-info shows
   * them with the plugin. */
  void (*note)(const char *text);
  /* Gives a variable as getenv does. The core may call `create` as late as a plan's first call. A
   * FERRY_ variable then has the value that it had when the caller made the plan. */
  const char *(*setting)(const char *name);
} ferry_services;

/* What a plugin tells the core about itself. */
typedef struct ferry_plugin {
  size_t struct_size; /* sizeof this struct */
  int64_t abi_major;  /* FERRY_PLUGIN_ABI_MAJOR; stands here in every version */
  /* The soname of the vendor runtime that this variant links, or null. A variant whose runtime the
   * process has already loaded is preferred. */
  const char *runtime_library;
  /* Says whether the plugin can run here, and makes no device context. `auto` takes the highest
   * priority, and never 0. FERRY_UNAVAILABLE means that the node has no such device. Any other
   * failure means that it has one that cannot be used, and `auto` then warns. */
  ferry_status (*probe)(const ferry_services *services, int32_t *priority);
  /* Gives the groups that replace those beneath, and makes no device context. If a later layer
   * fails, the stack is dropped, and this may be called again for another. */
  ferry_status (*activate)(const ferry_services *services, const ferry_table *beneath,
                           const ferry_table **table);
} ferry_plugin;

/* The one symbol that a plugin exports. Its result lasts as long as the plugin is loaded. */
FERRY_API const ferry_plugin *ferry_plugin_entry(void);

#endif
