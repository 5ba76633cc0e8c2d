/* CP2K's pw_gpu_ and offload_ calls, on ferry. This is libferry_cp2k (pkg-config ferry-cp2k), and
 * ferry.h does not include it. Each call starts ferry if need be. A call that has no way to report
 * a failure prints ferry's message and aborts. */
#ifndef FERRY_CP2K_H
#define FERRY_CP2K_H

#include "status.h"

/* The transforms take host pointers, and return with their result complete. Shapes list the fastest
 * index first, and `npts` is (x, y, z). An array whose name starts with d is real, and with z
 * complex. Forward is exp(-i), and neither direction normalises.
 *
 *   gather:   out[g] = scale * box[map[g]]
 *   scatter:  the box is zero, then box[map[g]] = scale * in[g]. With nmaps = 2, the cells of -G
 *             follow: box[map[ngpts + g]] = scale * conj(in[g]).
 *
 * Cells count from 0. Only one that is its own mirror may be named twice, and the second wins. */

/* Starts ferry. It may be repeated. */
FERRY_API void pw_gpu_init(void);

/* Drops the cached plans. It may be repeated. */
FERRY_API void pw_gpu_finalize(void);

/* Transforms (x, y, z) forward along all three axes, and gathers the list. */
FERRY_API void pw_gpu_cfffg(const double *din, double *zout, const int *map, const int *npts,
                            int ngpts, double scale);

/* Scatters the list, transforms it backward to (x, y, z), and gives the real part. */
FERRY_API void pw_gpu_sfffc(const double *zin, double *dout, const int *map, const int *npts,
                            int ngpts, int nmaps, double scale);

/* Transforms (x, y, z) forward along y and z, to (y, z, x). */
FERRY_API void pw_gpu_cff(const double *din, double *zout, const int *npts);

/* Transforms (y, z, x) backward along y and z, to (x, y, z), and gives the real part. */
FERRY_API void pw_gpu_ffc(const double *zin, double *dout, const int *npts);

/* Transforms (x, y, z) forward along z, to (z, x, y). */
FERRY_API void pw_gpu_cf(const double *din, double *zout, const int *npts);

/* Transforms (z, x, y) backward along z, to (x, y, z), and gives the real part. */
FERRY_API void pw_gpu_fc(const double *zin, double *dout, const int *npts);

/* If dir > 0, transforms (m, n) forward along n, to (n, m). Otherwise it goes the other way. */
FERRY_API void pw_gpu_f(const double *zin, double *zout, int dir, int n, int m);

/* Transforms (mmax, x) forward along x, to (x, mmax), and gathers. Only npts[0] is read. */
FERRY_API void pw_gpu_fg(const double *zin, double *zout, const int *map, const int *npts, int mmax,
                         int ngpts, double scale);

/* Scatters to (x, mmax), and transforms backward along x, to (mmax, x). Only npts[0] is read. */
FERRY_API void pw_gpu_sf(const double *zin, double *zout, const int *map, const int *npts, int mmax,
                         int ngpts, int nmaps, double scale);

/* Starts ferry. It may be repeated. */
FERRY_API void offload_init(void);

/* Gives the number of devices, which on the host backend is 0. */
FERRY_API int offload_get_device_count(void);

/* Records the device to use, and does nothing else. */
FERRY_API void offload_set_chosen_device(int device);

/* Gives the recorded device. It is -1 until one is set, which stands for ferry's default. */
FERRY_API int offload_get_chosen_device(void);

/* Makes that device the vendor's current one on this thread. */
FERRY_API void offload_activate_chosen_device(void);

/* Waits for all work on the device, the caller's own kernels included. */
FERRY_API void offload_device_synchronize(void);

/* Gives the device's free and total memory. On the host backend both are 0. */
FERRY_API void offload_mem_info(size_t *free_bytes, size_t *total_bytes);

/* Starts a profiler range. */
FERRY_API void offload_timeset(const char *name);

/* Ends the innermost profiler range. */
FERRY_API void offload_timestop(void);

/* Allocates pinned memory, and returns 0. It prints a failure, and returns its ferry_status. */
FERRY_API int offload_host_malloc(void **block, size_t bytes);

/* Waits for the device, and frees the block. Null is fine. It reports a failure as
 * offload_host_malloc does. */
FERRY_API int offload_host_free(void *block);

/* Takes pinned host memory from the pool. */
FERRY_API void *offload_mempool_host_malloc(size_t bytes);

/* Takes device memory from the pool. */
FERRY_API void *offload_mempool_device_malloc(size_t bytes);

/* Waits for the device, and returns a host block to the pool. Null is fine. */
FERRY_API void offload_mempool_host_free(const void *block);

/* Waits for the device, and returns a device block to the pool. Null is fine. */
FERRY_API void offload_mempool_device_free(const void *block);

/* Releases the pool's idle memory. */
FERRY_API void offload_mempool_clear(void);

/* The pool's figures. Unified memory counts as the host's. */
typedef struct offload_mempool_stats_t {
  uint64_t host_size,    /* bytes that the pool holds on the host */
      device_size;       /* bytes that it holds on devices */
  uint64_t host_used,    /* bytes in use on the host */
      device_used;       /* bytes in use on devices */
  uint64_t host_peak,    /* the most that host_used has been */
      device_peak;       /* the most that device_used has been */
  uint64_t host_mallocs, /* allocations that the backend has made on the host */
      device_mallocs;    /* allocations that it has made on devices */
} offload_mempool_stats_t;

/* Gives the pool's figures for this process. */
FERRY_API void offload_mempool_stats_get(offload_mempool_stats_t *stats);

/* Gives `print` a table, a line at a time, each with its newline and of at most 80 characters. If
 * libferry_mpi is loaded and MPI is running, the call is collective and shows maxima over ranks. */
FERRY_API void offload_mempool_stats_print(int fortran_comm,
                                           void (*print)(const char *text, int length, int unit),
                                           int unit);

/* A buffer with a host side and a device side. Only offload_create_buffer makes one. */
typedef struct offload_buffer {
  size_t size;           /* the capacity, in bytes */
  double *host_buffer;   /* the host side, in pinned memory */
  double *device_buffer; /* the device side, which under unified memory is the host side */
} offload_buffer;

/* Makes a buffer of `length` doubles if `*buffer` is null, and otherwise resizes it. A smaller
 * length keeps the storage and `size`. A larger one reallocates without keeping the data. A length
 * of 0 frees the storage and keeps the handle. */
FERRY_API void offload_create_buffer(int length, offload_buffer **buffer);

/* Waits for the device, and frees the buffer. Null is fine. */
FERRY_API void offload_free_buffer(offload_buffer *buffer);

/* Gives the host side. */
FERRY_API double *offload_get_buffer_host_pointer(offload_buffer *buffer);

/* Gives the device side. */
FERRY_API double *offload_get_buffer_device_pointer(offload_buffer *buffer);

/* Queues a copy of `length` doubles to the device, on the vendor's legacy default stream. */
FERRY_API void offload_buffer_h2d(offload_buffer *buffer, int length);

/* Queues a copy of `length` doubles to the host, on the vendor's legacy default stream. */
FERRY_API void offload_buffer_d2h(offload_buffer *buffer, int length);

#endif
