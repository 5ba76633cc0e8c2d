/* Discrete Fourier transforms of any length, in one to three dimensions.
 *
 *   forward:   spectrum[k] = sum over j of signal[j]   exp(-2 pi i j.k / n)
 *   backward:  signal[j]   = sum over k of spectrum[k] exp(+2 pi i j.k / n)
 *
 * Neither direction normalises. A complex value is its real part, then its imaginary part. Arrays
 * may be host or device memory, aligned as one real number is. Out of place, the input and the gaps
 * of a strided output are unchanged.
 *
 * Pass one pointer twice to transform in place. The two layouts must then coincide. For
 * FERRY_FFT_COMPLEX, that means equal strides and distances. For FERRY_FFT_REAL, both strides of
 * axis 0 are 1, and the signal's other strides and its distance are twice the spectrum's. Any other
 * overlap is an error. */
#ifndef FERRY_FFT_H
#define FERRY_FFT_H

#include "options.h"
#include "status.h"
#include "stream.h"

/* The kinds of FFT. */
enum {
  /* The signal and the spectrum are both complex, and have one shape. */
  FERRY_FFT_COMPLEX = 0,
  /* The signal is real, and the spectrum holds n[0] / 2 + 1 values along axis 0. Backward first
   * averages the planes that are their own mirror (k[0] = 0 and n[0] / 2) with their conjugates. */
  FERRY_FFT_REAL = 1
};

/* An option of an FFT alone, for its `flags`. */
enum {
  /* The last of two or three axes is not transformed. It only counts transforms, as a batch does.
   * So one call can transform along a middle axis, with the axes on both sides of it as its
   * batches. */
  FERRY_FFT_IDLE_LAST = 8
};

/* Describes an FFT. A stride is positive, and counts elements of its own array, which are reals for
 * a real signal. Each stride must clear everything that the shorter ones span. If all of an array's
 * strides are 0, it is packed with axis 0 fastest. Axes past the rank are ignored. */
typedef struct ferry_fft_desc {
  size_t struct_size;         /* sizeof this struct */
  int64_t rank;               /* the number of axes: 1, 2 or 3 */
  int64_t n[3];               /* the signal's length along each axis */
  int64_t signal_stride[3];   /* from one element to the next, along each axis */
  int64_t spectrum_stride[3]; /* the same for the spectrum */
  int32_t kind;               /* FERRY_FFT_COMPLEX or FERRY_FFT_REAL */
  int32_t flags;              /* the options of options.h, and FERRY_FFT_IDLE_LAST */
} ferry_fft_desc;

/* A plan for FFTs of one shape. */
typedef struct ferry_fft_plan ferry_fft_plan;

/* Makes a plan on the chosen device. On failure `*plan` is null. */
FERRY_API ferry_status ferry_fft_plan_create(const ferry_fft_desc *desc, ferry_fft_plan **plan);

/* Waits for the plan's work, and destroys the plan. Null is fine. */
FERRY_API void ferry_fft_plan_destroy(ferry_fft_plan *plan);

/* Transforms one signal to its spectrum. */
FERRY_API ferry_status ferry_fft_forward(ferry_fft_plan *plan, const void *signal, void *spectrum,
                                         ferry_stream *stream);

/* Transforms one spectrum to its signal. */
FERRY_API ferry_status ferry_fft_backward(ferry_fft_plan *plan, const void *spectrum, void *signal,
                                          ferry_stream *stream);

/* Transforms `count` signals, which may be 0. A distance counts the elements from one transform's
 * start to the next. It may be less than a stride, so transforms can interleave. */
FERRY_API ferry_status ferry_fft_forward_many(ferry_fft_plan *plan, int64_t count,
                                              const void *signals, int64_t signal_distance,
                                              void *spectra, int64_t spectrum_distance,
                                              ferry_stream *stream);

/* Transforms `count` spectra. The distances are as in ferry_fft_forward_many. */
FERRY_API ferry_status ferry_fft_backward_many(ferry_fft_plan *plan, int64_t count,
                                               const void *spectra, int64_t spectrum_distance,
                                               void *signals, int64_t signal_distance,
                                               ferry_stream *stream);

#endif
