/* The transform of pw.h and the operators of operators.h, distributed over MPI ranks. The ranks may
 * be on different backends. This is libferry_mpi (pkg-config ferry-mpi), and ferry.h does not
 * include it.
 *
 * Each rank holds a block of the grid, and whole sticks of G vectors. A block is consecutive z
 * planes, or consecutive rows of them. A stick is all the listed G that share (h, k). For
 * FERRY_PW_REAL_HALF, (h, k) and (-h, -k) are one stick.
 *
 * Every call but destroy is collective. All ranks must make the calls on one communicator, and on
 * the plans made from it, in the same order and one at a time. If any rank fails, all return its
 * status, and ferry_last_error names that rank. A null plan or an invalid communicator leaves no
 * way to reach the others, so it is reported on that rank alone.
 *
 * A transform or an operator takes this rank's arrays, in host or device memory. It starts after
 * the work queued on `stream`, and returns with its result complete. */
#ifndef FERRY_MPI_H
#define FERRY_MPI_H

#include <ferry/operators.h>
#include <ferry/pool.h>
#include <ferry/pw.h>
#include <mpi.h>

/* Describes this rank's share. It may have no planes, or no G vectors. */
typedef struct ferry_mpi_desc {
  size_t struct_size;    /* sizeof this struct */
  int64_t n[3];          /* the whole grid, the same on every rank */
  int64_t first_plane;   /* this rank's first z plane, counted from 0 */
  int64_t plane_count;   /* how many it holds*/
  int64_t count;         /* G vectors on this rank */
  const int32_t *miller; /* count (h, k, l) triplets, in host memory; not read after creation */
  int32_t kind;          /* a FERRY_PW_ constant, the same on every rank */
  /* The options of options.h. FERRY_SINGLE is the same on every rank; FERRY_ON_HOST may differ. */
  int32_t flags;
  int64_t padded_n[2]; /* of this rank's block, as in ferry_pw_desc */
  /* This rank holds only these rows of its planes, as [plane][row][x]. A row_count of 0 means all
   * rows, so a rank with none gives no planes. The ranks' blocks must tile the grid. */
  int64_t first_row;
  int64_t row_count; /* padded_n[1] counts the block's allocated rows, and 0 means this many */
} ferry_mpi_desc;

/* One rank's part of a distributed plan. */
typedef struct ferry_mpi_plan ferry_mpi_plan;

/* Proposes shares in proportion to the ranks' weights. Every rank passes the same whole list, and
 * its own weight. Give 1 for equal shares, or 0 for no share. The rank gets its own planes.
 * `owners` gets the rank of each G vector of the whole list. */
FERRY_API ferry_status ferry_mpi_share(const ferry_pw_desc *whole, double weight, MPI_Comm comm,
                                       int64_t *first_plane, int64_t *plane_count, int32_t *owners);

/* Makes a plan from the ranks' shares. On failure `*plan` is null. The plan may outlive `comm`,
 * but the ranks of a node then no longer share memory for its calls. */
FERRY_API ferry_status ferry_mpi_plan_create(const ferry_mpi_desc *desc, MPI_Comm comm,
                                             ferry_mpi_plan **plan);

/* Does ferry_pw_plan_update on a distributed plan. If any rank's plan does not fit, all are
 * replaced. If all fit, it costs a comparison and one small reduction. */
FERRY_API ferry_status ferry_mpi_plan_update(const ferry_mpi_desc *desc, MPI_Comm comm,
                                             ferry_mpi_plan **plan);

/* Destroys this rank's part of the plan. Null is fine, and so is a call after MPI_Finalize. */
FERRY_API void ferry_mpi_plan_destroy(ferry_mpi_plan *plan);

/* Transforms the ranks' planes to their coefficients. `scale` applies to this rank's
 * coefficients. */
FERRY_API ferry_status ferry_mpi_forward(ferry_mpi_plan *plan, const void *planes,
                                         void *coefficients, double scale, ferry_stream *stream);

/* Transforms the ranks' coefficients to their planes. `scale` applies to this rank's
 * coefficients. */
FERRY_API ferry_status ferry_mpi_backward(ferry_mpi_plan *plan, const void *coefficients,
                                          void *planes, double scale, ferry_stream *stream);

/* Transforms `count` fields forward. The count is the same on every rank. The distances are each
 * rank's own, and are as in ferry_pw_forward_many. */
FERRY_API ferry_status ferry_mpi_forward_many(ferry_mpi_plan *plan, int64_t count,
                                              const void *planes, int64_t plane_distance,
                                              void *coefficients, int64_t coefficient_distance,
                                              double scale, ferry_stream *stream);

/* Transforms `count` fields backward, with the rules of ferry_mpi_forward_many. */
FERRY_API ferry_status ferry_mpi_backward_many(ferry_mpi_plan *plan, int64_t count,
                                               const void *coefficients,
                                               int64_t coefficient_distance, void *planes,
                                               int64_t plane_distance, double scale,
                                               ferry_stream *stream);

/* Does ferry_pw_apply on a distributed plan.
 *
 * Every grid is this rank's block, so a spinor potential or density is four such blocks. Every list
 * is this rank's G vectors. An array that is empty here may be null. All ranks pass the same count,
 * factor kind, `keep`, `scale` and weights, or they get an error. If one passes a diagonal, a
 * partner or weights, so does every rank that has a use for them.
 *
 * `output_plan` is null, or a ferry_mpi_plan cast to a pointer to ferry_pw_plan. It must be on the
 * same communicator, and give each rank the same block. A serial plan is refused.
 *
 * If any rank's arguments are refused, no rank's output changes.
 *
 * ferry either gives each rank whole bands, or transforms each band across the ranks. The two
 * schedules differ in the last bits, and so does a density whose bands are shared out differently.
 * Results repeat bit for bit if FERRY_MPI_SCHEDULE and the routes are pinned, and all ranks have
 * the same backend, device name, processor and threads, and keep their places on the nodes. */
FERRY_API ferry_status ferry_mpi_apply(ferry_mpi_plan *plan, const ferry_apply_args *args,
                                       double scale, ferry_stream *stream);

/* Does ferry_pw_add_density on a distributed plan, with the rules of ferry_mpi_apply. */
FERRY_API ferry_status ferry_mpi_add_density(ferry_mpi_plan *plan, const ferry_density_args *args,
                                             double scale, ferry_stream *stream);

/* Does ferry_pw_convolve on a distributed plan, with the rules of ferry_mpi_apply. */
FERRY_API ferry_status ferry_mpi_convolve(ferry_mpi_plan *plan, const ferry_convolve_args *args,
                                          double scale, ferry_stream *stream);

/* Does ferry_pw_exchange on a distributed plan, with the rules of ferry_mpi_apply.
 *
 * `band_plan` and `orbital_plan` are null, or distributed plans with the rules of `output_plan`.
 * Every rank passes the same `orbital_count`, `components`, `with_itself` and weights, even one
 * that holds no values. `orbital_output` must be null, since ferry shares out the pairs itself.
 *
 * If a rank fails in mid-call, the output may hold the terms of some orbitals, each at most once.
 */
FERRY_API ferry_status ferry_mpi_exchange(ferry_mpi_plan *plan, const ferry_exchange_args *args,
                                          double scale, ferry_stream *stream);

/* Gives each pool figure's maximum over the ranks, and its sum. `most` or `total` may be null. */
FERRY_API ferry_status ferry_mpi_pool_stats_get(ferry_memtype type, MPI_Comm comm,
                                                ferry_pool_stats *most, ferry_pool_stats *total);

/* Takes the place of a collective call whose arguments a binding has refused on this rank. Every
 * rank then fails with this thread's last error. `comm` is read only if `plan` is null. */
FERRY_API ferry_status ferry_mpi_withdraw(ferry_mpi_plan *plan, MPI_Comm comm);

/* This is ferry_mpi_share for Fortran, where a communicator is an integer handle. */
FERRY_API ferry_status ferry_mpi_share_f(const ferry_pw_desc *whole, double weight, int32_t comm,
                                         int64_t *first_plane, int64_t *plane_count,
                                         int32_t *owners);

/* This is ferry_mpi_plan_create for Fortran. Its messages count planes and rows from 1. */
FERRY_API ferry_status ferry_mpi_plan_create_f(const ferry_mpi_desc *desc, int32_t comm,
                                               ferry_mpi_plan **plan);

/* This is ferry_mpi_plan_update for Fortran, with the same messages. */
FERRY_API ferry_status ferry_mpi_plan_update_f(const ferry_mpi_desc *desc, int32_t comm,
                                               ferry_mpi_plan **plan);

/* This is ferry_mpi_pool_stats_get for Fortran. */
FERRY_API ferry_status ferry_mpi_pool_stats_get_f(ferry_memtype type, int32_t comm,
                                                  ferry_pool_stats *most, ferry_pool_stats *total);

/* This is ferry_mpi_withdraw for Fortran. */
FERRY_API ferry_status ferry_mpi_withdraw_f(ferry_mpi_plan *plan, int32_t comm);

#endif
