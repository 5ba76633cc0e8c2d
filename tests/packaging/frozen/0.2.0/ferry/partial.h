/* Partial transforms, for codes that do their own transposes between them. A plan transforms the
 * slow axes of a packed array, and makes them the fast ones. With the fastest index first:
 *
 *   signal (lines, n[0], ...)  <->  spectrum (n[0], ..., lines)  <->  list, if there is a map
 *
 *   step                 kind     lines    n         signal        spectrum
 *   y and z of a slab    REAL     nx       {ny, nz}  (x, y, z)     (y, z, x)
 *   z of a pencil        REAL     nx * ny  {nz}      (x, y, z)     (z, x, y)
 *   a transposing batch  COMPLEX  m        {n}       (m, n)        (n, m)
 *   the last axis        COMPLEX  rays     {nx}      (rays, x)     (x, rays), through a map
 *
 * The signs are those of fft.h, and the result is multiplied by `scale`. The spectrum of a real
 * signal is whole here, and not halved. Backward then gives the real part, whether or not the
 * spectrum is Hermitian. Either array may be host or device memory, aligned as one real number is.
 * The two may not overlap, and inputs are never changed.
 *
 * The host transforms neighbouring real lines in pairs. A line's rounding error therefore scales
 * with the larger of its pair, and a NaN in one reaches both. */
#ifndef FERRY_PARTIAL_H
#define FERRY_PARTIAL_H

#include "fft.h"
#include "map.h"

/* Describes a partial transform. */
typedef struct ferry_partial_desc {
  size_t struct_size; /* sizeof this struct */
  int64_t lines;      /* points along the axes that are not transformed */
  int64_t rank;       /* the number of axes that are transformed: 1, 2 or 3 */
  int64_t n[3];       /* the length of each of those axes */
  /* Null, or a map whose box is the spectrum. It is not read after creation. With a map, forward
   * ends with its gather, backward starts with its scatter, and the argument `spectrum` is its
   * list. The plan's own options hold for the map too. */
  const ferry_map_desc *map;
  int32_t kind;  /* FERRY_FFT_COMPLEX or FERRY_FFT_REAL */
  int32_t flags; /* the options of options.h */
} ferry_partial_desc;

/* A plan for one partial transform. */
typedef struct ferry_partial_plan ferry_partial_plan;

/* Makes a plan on the chosen device. On failure `*plan` is null. */
FERRY_API ferry_status ferry_partial_plan_create(const ferry_partial_desc *desc,
                                                 ferry_partial_plan **plan);

/* Waits for the plan's work, and destroys the plan. Null is fine. */
FERRY_API void ferry_partial_plan_destroy(ferry_partial_plan *plan);

/* Transforms a signal to its spectrum, or to the map's list. */
FERRY_API ferry_status ferry_partial_forward(ferry_partial_plan *plan, const void *signal,
                                             void *spectrum, double scale, ferry_stream *stream);

/* Transforms a spectrum, or the map's list, to its signal. */
FERRY_API ferry_status ferry_partial_backward(ferry_partial_plan *plan, const void *spectrum,
                                              void *signal, double scale, ferry_stream *stream);

#endif
