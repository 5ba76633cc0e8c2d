/* The two halves of the plane-wave transform, for codes that move data between them:
 *
 *   z planes of the grid  <- plane plan ->  sticks  <- stick plan ->  coefficients
 *
 * A stick is the column of cells that share (h, k). On every backend the array in the middle holds
 * interleaved complex values as [plane][stick], with sticks in the caller's order. Two plans of one
 * kind and one list of sticks together give the transform of pw.h, whose rules apply here too. */
#ifndef FERRY_PW_HALVES_H
#define FERRY_PW_HALVES_H

#include "pw.h"

/* Transforms each plane along x and y, with the sticks as its list of G vectors. So
 * FERRY_PW_REAL_HALF lists one of each pair (h, k), (-h, -k). */
typedef struct ferry_plane_desc {
  size_t struct_size;
  int64_t n[2];
  int64_t stick_count;
  const int32_t *sticks; /* (h, k) pairs, in host memory; not read after creation */
  int32_t kind;
  int32_t flags; /* 0, which is also the default of every later field */
} ferry_plane_desc;

typedef struct ferry_plane_plan ferry_plane_plan;

FERRY_API ferry_status ferry_plane_plan_create(const ferry_plane_desc *desc,
                                               ferry_plane_plan **plan);
FERRY_API void ferry_plane_plan_destroy(ferry_plane_plan *plan);

/* `count` consecutive planes, which may be 0. */
FERRY_API ferry_status ferry_plane_forward(ferry_plane_plan *plan, int64_t count,
                                           const void *planes, void *sticks, ferry_stream *stream);
FERRY_API ferry_status ferry_plane_backward(ferry_plane_plan *plan, int64_t count,
                                            const void *sticks, void *planes, ferry_stream *stream);

/* Transforms each stick along z, through all n[2] planes. Every G lies on a listed stick, or, for
 * the real kinds, on the mirror (-h, -k) of one. */
typedef struct ferry_stick_desc {
  size_t struct_size;
  int64_t n[3];
  int64_t stick_count;
  const int32_t *sticks;
  int64_t count;
  const int32_t *miller;
  int32_t kind;
  int32_t flags; /* 0, which is also the default of every later field */
} ferry_stick_desc;

typedef struct ferry_stick_plan ferry_stick_plan;

FERRY_API ferry_status ferry_stick_plan_create(const ferry_stick_desc *desc,
                                               ferry_stick_plan **plan);
FERRY_API void ferry_stick_plan_destroy(ferry_stick_plan *plan);

FERRY_API ferry_status ferry_stick_forward(ferry_stick_plan *plan, const void *sticks,
                                           void *coefficients, double scale, ferry_stream *stream);
FERRY_API ferry_status ferry_stick_backward(ferry_stick_plan *plan, const void *coefficients,
                                            void *sticks, double scale, ferry_stream *stream);

#endif
