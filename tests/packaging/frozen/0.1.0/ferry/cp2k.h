/* CP2K's pw_gpu_* and offload_* calls, on ferry. This is libferry_cp2k (pkg-config ferry-cp2k);
 * ferry.h does not include it. Each call starts ferry if need be. One that has no way to report a
 * failure prints ferry's message and aborts. */
#ifndef FERRY_CP2K_H
#define FERRY_CP2K_H

#include "status.h"

/* Transforms. They take host pointers, and return complete. Shapes list the fastest index first,
 * `npts` is (x, y, z), d arrays are real and z arrays complex. Forward is exp(-i), and neither
 * direction normalises.
 *
 *   gather:   out[g] = scale * box[map[g]]
 *   scatter:  the box is zero, then box[map[g]] = scale * in[g]. With nmaps = 2, the cells of -G
 *             follow: box[map[ngpts + g]] = scale * conj(in[g]).
 *
 * Cells count from 0. Only one that is its own mirror may be named twice, and the second wins. */

/* Either may be repeated. The second drops cached plans. */
FERRY_API void pw_gpu_init(void);
FERRY_API void pw_gpu_finalize(void);

/* (x, y, z) <-> list. The inverse calls to real arrays give the real part. */
FERRY_API void pw_gpu_cfffg(const double *din, double *zout, const int *map, const int *npts,
                            int ngpts, double scale);
FERRY_API void pw_gpu_sfffc(const double *zin, double *dout, const int *map, const int *npts,
                            int ngpts, int nmaps, double scale);

/* (x, y, z) <-> (y, z, x), along y and z. */
FERRY_API void pw_gpu_cff(const double *din, double *zout, const int *npts);
FERRY_API void pw_gpu_ffc(const double *zin, double *dout, const int *npts);

/* (x, y, z) <-> (z, x, y), along z. */
FERRY_API void pw_gpu_cf(const double *din, double *zout, const int *npts);
FERRY_API void pw_gpu_fc(const double *zin, double *dout, const int *npts);

/* (m, n) -> (n, m) along n if dir > 0, and otherwise the inverse. */
FERRY_API void pw_gpu_f(const double *zin, double *zout, int dir, int n, int m);

/* (mmax, x) <-> list, along x, through a box of shape (x, mmax). Only npts[0] is read. */
FERRY_API void pw_gpu_fg(const double *zin, double *zout, const int *map, const int *npts, int mmax,
                         int ngpts, double scale);
FERRY_API void pw_gpu_sf(const double *zin, double *zout, const int *map, const int *npts, int mmax,
                         int ngpts, int nmaps, double scale);

/* Devices and ranges. On the host backend the count and both sizes are 0. */

FERRY_API void offload_init(void);
FERRY_API int offload_get_device_count(void);

/* Choosing only records. The device is -1 until then, which stands for ferry's default. */
FERRY_API void offload_set_chosen_device(int device);
FERRY_API int offload_get_chosen_device(void);
FERRY_API void offload_activate_chosen_device(void);

FERRY_API void offload_device_synchronize(void);
FERRY_API void offload_mem_info(size_t *free_bytes, size_t *total_bytes);
FERRY_API void offload_timeset(const char *name);
FERRY_API void offload_timestop(void);

/* Memory. Host memory is pinned. Freeing waits for the device first, and null is fine. */

/* These two print a failure, and return its ferry_status. */
FERRY_API int offload_host_malloc(void **block, size_t bytes);
FERRY_API int offload_host_free(void *block);

FERRY_API void *offload_mempool_host_malloc(size_t bytes);
FERRY_API void *offload_mempool_device_malloc(size_t bytes);
FERRY_API void offload_mempool_host_free(const void *block);
FERRY_API void offload_mempool_device_free(const void *block);
FERRY_API void offload_mempool_clear(void);

/* Bytes held, in use and at peak, and backend allocations. Unified memory counts as the host's. */
typedef struct offload_mempool_stats_t {
  uint64_t host_size, device_size;
  uint64_t host_used, device_used;
  uint64_t host_peak, device_peak;
  uint64_t host_mallocs, device_mallocs;
} offload_mempool_stats_t;

FERRY_API void offload_mempool_stats_get(offload_mempool_stats_t *stats);

/* Gives `print` a table, a line at a time, each with its newline and of at most 80 characters. If
 * libferry_mpi is loaded and MPI is running, the call is collective and shows maxima over ranks. */
FERRY_API void offload_mempool_stats_print(int fortran_comm,
                                           void (*print)(const char *text, int length, int unit),
                                           int unit);

/* Buffers. Only offload_create_buffer makes one. Lengths count doubles. */

typedef struct offload_buffer {
  size_t size; /* the capacity, in bytes */
  double *host_buffer;
  double *device_buffer; /* the same under unified memory */
} offload_buffer;

/* Creates one if *buffer is null. A smaller length keeps the storage and `size`, a larger one
 * reallocates without keeping the data, and 0 frees the storage and keeps the handle. */
FERRY_API void offload_create_buffer(int length, offload_buffer **buffer);
FERRY_API void offload_free_buffer(offload_buffer *buffer);
FERRY_API double *offload_get_buffer_host_pointer(offload_buffer *buffer);
FERRY_API double *offload_get_buffer_device_pointer(offload_buffer *buffer);

/* Asynchronous, on the vendor's legacy default stream. */
FERRY_API void offload_buffer_h2d(offload_buffer *buffer, int length);
FERRY_API void offload_buffer_d2h(offload_buffer *buffer, int length);

#endif
