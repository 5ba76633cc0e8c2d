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
 * The signs are those of fft.h, and the result is multiplied by `scale`. The spectrum is whole, for
 * a real signal too: backward then gives the real part, Hermitian spectrum or not. Either array may
 * be host or device memory, aligned to 8 bytes. The two may not overlap, and inputs are never
 * changed. */
#ifndef FERRY_PARTIAL_H
#define FERRY_PARTIAL_H

#include "fft.h"
#include "map.h"

typedef struct ferry_partial_desc {
  size_t struct_size;
  int64_t lines; /* points along the axes that are not transformed */
  int64_t rank;  /* 1, 2 or 3 */
  int64_t n[3];
  /* Null, or a map whose box is the spectrum; not read after creation. Forward then ends with its
   * gather, backward starts with its scatter, and `spectrum` below is its list. */
  const ferry_map_desc *map;
  int32_t kind;  /* FERRY_FFT_COMPLEX or FERRY_FFT_REAL */
  int32_t flags; /* 0, which is also the default of every later field */
} ferry_partial_desc;

typedef struct ferry_partial_plan ferry_partial_plan;

FERRY_API ferry_status ferry_partial_plan_create(const ferry_partial_desc *desc,
                                                 ferry_partial_plan **plan);

/* Waits for the plan's work first. Null is fine. */
FERRY_API void ferry_partial_plan_destroy(ferry_partial_plan *plan);

FERRY_API ferry_status ferry_partial_forward(ferry_partial_plan *plan, const void *signal,
                                             void *spectrum, double scale, ferry_stream *stream);
FERRY_API ferry_status ferry_partial_backward(ferry_partial_plan *plan, const void *spectrum,
                                              void *signal, double scale, ferry_stream *stream);

#endif
