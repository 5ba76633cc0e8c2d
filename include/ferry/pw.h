/* The plane-wave transform, between a real-space grid and the coefficients of a list of G vectors.
 *
 *   forward:   c(G)    = scale * sum over r of grid(r) exp(-i G.r)
 *   backward:  grid(r) = scale * sum over G of c(G)    exp(+i G.r)
 *
 * Here G.r = 2 pi (h x / n[0] + k y / n[1] + l z / n[2]). Values are doubles, or floats with
 * FERRY_SINGLE. A complex value is its real part, then its imaginary part. Either array may be host
 * or device memory, aligned as one real number is. The two may not overlap, from first byte to
 * last. Inputs are never changed. Many threads may run one plan at once. */
#ifndef FERRY_PW_H
#define FERRY_PW_H

#include "options.h"
#include "status.h"
#include "stream.h"

/* The kinds of plane-wave plan. The coefficients are complex in every kind. */
enum {
  /* The grid is real. Backward gives the real part of the sum, whether or not c(-G) =
   * conj(c(G)). */
  FERRY_PW_REAL = 0,
  /* The grid is real, and the list has only one of each pair G, -G. The other gets the conjugate
   * coefficient. Either of a pair may be the listed one. A G that names the same cell as -G, such
   * as G = 0, counts once, by its real part. */
  FERRY_PW_REAL_HALF = 1,
  /* The grid is complex. */
  FERRY_PW_COMPLEX = 2
};

/* Describes a grid and a list of G vectors, which may be in any order. An index is valid for -n < h
 * < n, and wraps modulo n. Two G vectors that name one cell are an error. The list may be empty,
 * and backward then writes zeros. */
typedef struct ferry_pw_desc {
  size_t struct_size;    /* sizeof this struct */
  int64_t n[3];          /* grid points; n[0] varies fastest */
  int64_t count;         /* number of G vectors */
  const int32_t *miller; /* count (h, k, l) triplets, in host memory; not read after creation */
  int32_t kind;          /* a FERRY_PW_ constant */
  int32_t flags;         /* the options of options.h */
  /* The grid's allocated extents along axes 0 and 1, as in Fortran's grid(n4, n5, n3). 0 means n.
   * The padding is never read or written. */
  int64_t padded_n[2];
} ferry_pw_desc;

/* A plan for the transforms and operators of one list on one grid. */
typedef struct ferry_pw_plan ferry_pw_plan;

/* Makes a plan on the chosen device. On failure `*plan` is null. */
FERRY_API ferry_status ferry_pw_plan_create(const ferry_pw_desc *desc, ferry_pw_plan **plan);

/* Makes `*plan` fit `desc`, so that a code whose list may change can call it before each use. A
 * null plan is created. One that this call made from equal content is kept, at the cost of
 * comparing the lists. Any other is destroyed and replaced, so no other thread may be using it. On
 * failure `*plan` is null. */
FERRY_API ferry_status ferry_pw_plan_update(const ferry_pw_desc *desc, ferry_pw_plan **plan);

/* Waits for the plan's work, and destroys the plan. Null is fine. */
FERRY_API void ferry_pw_plan_destroy(ferry_pw_plan *plan);

/* Transforms one grid to its coefficients. With `scale` = 1 / (n[0] n[1] n[2]) it undoes an
 * unscaled backward transform. */
FERRY_API ferry_status ferry_pw_forward(ferry_pw_plan *plan, const void *grid, void *coefficients,
                                        double scale, ferry_stream *stream);

/* Transforms one list of coefficients to its grid. */
FERRY_API ferry_status ferry_pw_backward(ferry_pw_plan *plan, const void *coefficients, void *grid,
                                         double scale, ferry_stream *stream);

/* Transforms `count` grids, which may be 0. A distance counts the elements from one field's start
 * to the next, so it is npwx for Fortran's evc(npwx, nbnd). The elements of a real grid are reals.
 * What lies between the fields is unchanged. */
FERRY_API ferry_status ferry_pw_forward_many(ferry_pw_plan *plan, int64_t count, const void *grids,
                                             int64_t grid_distance, void *coefficients,
                                             int64_t coefficient_distance, double scale,
                                             ferry_stream *stream);

/* Transforms `count` lists of coefficients. The distances are as in ferry_pw_forward_many. */
FERRY_API ferry_status ferry_pw_backward_many(ferry_pw_plan *plan, int64_t count,
                                              const void *coefficients,
                                              int64_t coefficient_distance, void *grids,
                                              int64_t grid_distance, double scale,
                                              ferry_stream *stream);

#endif
