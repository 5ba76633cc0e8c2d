/* The plane-wave transform between a real-space grid and a list of G vectors.
 *
 *   forward:   c(G) = scale * sum over r of grid(r) exp(-i G.r)
 *   backward:  grid(r) = scale * sum over G of c(G) exp(+i G.r)
 *
 * where G.r = 2 pi (h x / n[0] + k y / n[1] + l z / n[2]). Values are doubles, complex ones
 * interleaved. Either array may be host or device memory, aligned to 8 bytes. The two may not
 * overlap, and inputs are never changed. Many threads may run one plan at once. */
#ifndef FERRY_PW_H
#define FERRY_PW_H

#include "status.h"
#include "stream.h"

enum {
  /* A real grid. Backward gives the real part of the sum, Hermitian coefficients or not. */
  FERRY_PW_REAL = 0,
  /* A real grid. The list has one of each pair G, -G, from any half-space, and implies the
   * conjugate at -G. A cell that is its own mirror counts once, by its real part. */
  FERRY_PW_REAL_HALF = 1,
  FERRY_PW_COMPLEX = 2
};

/* An index is valid for -n < h < n and wraps modulo n. Two that name one cell are an error. */
typedef struct ferry_pw_desc {
  size_t struct_size;
  int64_t n[3];          /* grid points; n[0] varies fastest */
  int64_t count;         /* number of G vectors */
  const int32_t *miller; /* count (h, k, l) triplets, in host memory; not read after creation */
  int32_t kind;
  int32_t flags; /* 0, which is also the default of every later field */
} ferry_pw_desc;

typedef struct ferry_pw_plan ferry_pw_plan;

/* On failure *plan is null. */
FERRY_API ferry_status ferry_pw_plan_create(const ferry_pw_desc *desc, ferry_pw_plan **plan);

/* Waits for the plan's work first. Null is fine. */
FERRY_API void ferry_pw_plan_destroy(ferry_pw_plan *plan);

FERRY_API ferry_status ferry_pw_forward(ferry_pw_plan *plan, const void *grid, void *coefficients,
                                        double scale, ferry_stream *stream);
FERRY_API ferry_status ferry_pw_backward(ferry_pw_plan *plan, const void *coefficients, void *grid,
                                         double scale, ferry_stream *stream);

/* `count` fields, which may be 0. A distance counts elements of its own array (doubles for a real
 * grid) from one field's start to the next: npwx for Fortran's evc(npwx, nbnd). What lies between
 * fields is unchanged. */
FERRY_API ferry_status ferry_pw_forward_many(ferry_pw_plan *plan, int64_t count, const void *grids,
                                             int64_t grid_distance, void *coefficients,
                                             int64_t coefficient_distance, double scale,
                                             ferry_stream *stream);
FERRY_API ferry_status ferry_pw_backward_many(ferry_pw_plan *plan, int64_t count,
                                              const void *coefficients,
                                              int64_t coefficient_distance, void *grids,
                                              int64_t grid_distance, double scale,
                                              ferry_stream *stream);

#endif
