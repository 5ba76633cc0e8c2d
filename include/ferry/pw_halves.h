/* The two halves of the plane-wave transform, for codes that move the data between them.
 *
 *   z planes of the grid  <- plane plan ->  sticks  <- stick plan ->  coefficients
 *
 * A stick is the column of cells that share (h, k). The array in the middle holds complex values as
 * [plane][stick], with the sticks in the caller's order. It means the same on every backend. Two
 * plans of one kind and one list of sticks together give the transform of pw.h, whose rules apply
 * here too. */
#ifndef FERRY_PW_HALVES_H
#define FERRY_PW_HALVES_H

#include "pw.h"

/* Describes the transform of each plane along x and y. The sticks are its list of G vectors, so
 * FERRY_PW_REAL_HALF lists one of each pair (h, k), (-h, -k). FERRY_PW_REAL may list one or
 * both. */
typedef struct ferry_plane_desc {
  size_t struct_size;    /* sizeof this struct */
  int64_t n[2];          /* grid points along x and y */
  int64_t stick_count;   /* number of sticks */
  const int32_t *sticks; /* (h, k) pairs, in host memory; not read after creation */
  int32_t kind;          /* a FERRY_PW_ constant */
  int32_t flags;         /* the options of options.h */
  int64_t padded_n[2];   /* as in ferry_pw_desc; a plane then takes their product of elements */
} ferry_plane_desc;

/* A plan for the transform along x and y. */
typedef struct ferry_plane_plan ferry_plane_plan;

/* Makes a plan on the chosen device. On failure `*plan` is null. */
FERRY_API ferry_status ferry_plane_plan_create(const ferry_plane_desc *desc,
                                               ferry_plane_plan **plan);

/* Waits for the plan's work, and destroys the plan. Null is fine. */
FERRY_API void ferry_plane_plan_destroy(ferry_plane_plan *plan);

/* Transforms `count` consecutive planes, which may be 0, to their values on the sticks. */
FERRY_API ferry_status ferry_plane_forward(ferry_plane_plan *plan, int64_t count,
                                           const void *planes, void *sticks, ferry_stream *stream);

/* Transforms the values on the sticks to `count` consecutive planes. */
FERRY_API ferry_status ferry_plane_backward(ferry_plane_plan *plan, int64_t count,
                                            const void *sticks, void *planes, ferry_stream *stream);

/* Multiplies `count` consecutive planes by a real potential, which has the plan's padding. The
 * planes are given by their sticks, and are never stored. F and B are the two transforms above.
 *
 *   sticks = F[potential * B[sticks]] */
FERRY_API ferry_status ferry_plane_apply(ferry_plane_plan *plan, int64_t count,
                                         const void *potential, void *sticks, ferry_stream *stream);

/* Adds the square of `count` consecutive planes to a real density, which has the plan's padding.
 *
 *   density += weight * |B[sticks]|^2 */
FERRY_API ferry_status ferry_plane_add_density(ferry_plane_plan *plan, int64_t count,
                                               const void *sticks, void *density, double weight,
                                               ferry_stream *stream);

/* Describes the transform of each stick along z, through all n[2] planes. Every G must lie on a
 * listed stick. For the two real kinds it may lie on the mirror (-h, -k) of one instead. */
typedef struct ferry_stick_desc {
  size_t struct_size;    /* sizeof this struct */
  int64_t n[3];          /* points of the whole grid */
  int64_t stick_count;   /* number of sticks */
  const int32_t *sticks; /* (h, k) pairs, in host memory; not read after creation */
  int64_t count;         /* number of G vectors */
  const int32_t *miller; /* (h, k, l) triplets, in host memory; not read after creation */
  int32_t kind;          /* a FERRY_PW_ constant */
  int32_t flags;         /* the options of options.h */
} ferry_stick_desc;

/* A plan for the transform along z. */
typedef struct ferry_stick_plan ferry_stick_plan;

/* Makes a plan on the chosen device. On failure `*plan` is null. */
FERRY_API ferry_status ferry_stick_plan_create(const ferry_stick_desc *desc,
                                               ferry_stick_plan **plan);

/* Waits for the plan's work, and destroys the plan. Null is fine. */
FERRY_API void ferry_stick_plan_destroy(ferry_stick_plan *plan);

/* Transforms the sticks, laid out as [plane][stick], to the coefficients. */
FERRY_API ferry_status ferry_stick_forward(ferry_stick_plan *plan, const void *sticks,
                                           void *coefficients, double scale, ferry_stream *stream);

/* Transforms the coefficients to the sticks, laid out as [plane][stick]. */
FERRY_API ferry_status ferry_stick_backward(ferry_stick_plan *plan, const void *coefficients,
                                            void *sticks, double scale, ferry_stream *stream);

#endif
