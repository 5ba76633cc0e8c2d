/* The plane-wave transform of pw.h, distributed over MPI ranks that may be on different backends.
 * This is libferry_mpi (pkg-config ferry-mpi); ferry.h does not include it.
 *
 * Each rank holds a slab of consecutive z planes, and whole sticks of G vectors. A stick is all the
 * listed G that share (h, k); for FERRY_PW_REAL_HALF, (h, k) and (-h, -k) are one stick.
 *
 * Every call but destroy is collective, and follows MPI's rules for those: all ranks make the calls
 * on one communicator, and on the plans made from it, in the same order and one at a time. If any
 * rank fails, all return its status, and ferry_last_error names it. Only a null plan or an invalid
 * communicator is reported on that rank alone, as it leaves no way to reach the others. */
#ifndef FERRY_MPI_H
#define FERRY_MPI_H

#include <ferry/pool.h>
#include <ferry/pw.h>
#include <mpi.h>

/* This rank's share. Either part may be empty. */
typedef struct ferry_mpi_desc {
  size_t struct_size;
  int64_t n[3];          /* the whole grid, the same on every rank */
  int64_t first_plane;   /* counted from 0 */
  int64_t plane_count;   /* every plane belongs to one rank */
  int64_t count;         /* G vectors on this rank */
  const int32_t *miller; /* count (h, k, l) triplets, in host memory; not read after creation */
  int32_t kind;          /* the same on every rank */
  int32_t flags;         /* 0, which is also the default of every later field */
} ferry_mpi_desc;

typedef struct ferry_mpi_plan ferry_mpi_plan;

/* Proposes shares in proportion to the ranks' weights. Every rank passes the same whole list, and
 * its own weight: 1 for equal shares, 0 for none. It gets its planes, and in `owners` the rank of
 * each of the whole->count G vectors. */
FERRY_API ferry_status ferry_mpi_share(const ferry_pw_desc *whole, double weight, MPI_Comm comm,
                                       int64_t *first_plane, int64_t *plane_count, int32_t *owners);

/* The plan may outlive `comm`. On failure *plan is null. */
FERRY_API ferry_status ferry_mpi_plan_create(const ferry_mpi_desc *desc, MPI_Comm comm,
                                             ferry_mpi_plan **plan);

/* Null is fine, and so is a call after MPI_Finalize. */
FERRY_API void ferry_mpi_plan_destroy(ferry_mpi_plan *plan);

/* The arrays are this rank's, in host or device memory. A call starts after the work queued on
 * `stream`, and returns with its result complete. `scale` applies to this rank's coefficients. */
FERRY_API ferry_status ferry_mpi_forward(ferry_mpi_plan *plan, const void *planes,
                                         void *coefficients, double scale, ferry_stream *stream);
FERRY_API ferry_status ferry_mpi_backward(ferry_mpi_plan *plan, const void *coefficients,
                                          void *planes, double scale, ferry_stream *stream);

/* `count` is the same on every rank, and the distances are each rank's own, as in pw.h. */
FERRY_API ferry_status ferry_mpi_forward_many(ferry_mpi_plan *plan, int64_t count,
                                              const void *planes, int64_t plane_distance,
                                              void *coefficients, int64_t coefficient_distance,
                                              double scale, ferry_stream *stream);
FERRY_API ferry_status ferry_mpi_backward_many(ferry_mpi_plan *plan, int64_t count,
                                               const void *coefficients,
                                               int64_t coefficient_distance, void *planes,
                                               int64_t plane_distance, double scale,
                                               ferry_stream *stream);

/* Each figure's maximum over the ranks, and its sum. Either may be null. */
FERRY_API ferry_status ferry_mpi_pool_stats_get(ferry_memtype type, MPI_Comm comm,
                                                ferry_pool_stats *most, ferry_pool_stats *total);

/* The same three calls for Fortran, where a communicator is an integer handle. */
FERRY_API ferry_status ferry_mpi_share_f(const ferry_pw_desc *whole, double weight, int32_t comm,
                                         int64_t *first_plane, int64_t *plane_count,
                                         int32_t *owners);
FERRY_API ferry_status ferry_mpi_plan_create_f(const ferry_mpi_desc *desc, int32_t comm,
                                               ferry_mpi_plan **plan);
FERRY_API ferry_status ferry_mpi_pool_stats_get_f(ferry_memtype type, int32_t comm,
                                                  ferry_pool_stats *most, ferry_pool_stats *total);

/* Takes the place of a collective call whose arguments a Fortran module has refused on this rank:
 * every rank fails with this thread's last error. `comm` is read only if `plan` is null. */
FERRY_API ferry_status ferry_mpi_withdraw_f(ferry_mpi_plan *plan, int32_t comm);

#endif
