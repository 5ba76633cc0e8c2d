/* Discrete Fourier transforms in double precision, of any length, in one to three dimensions.
 *
 *   forward:   spectrum[k] = sum over j of signal[j]   exp(-2 pi i j.k / n)
 *   backward:  signal[j]   = sum over k of spectrum[k] exp(+2 pi i j.k / n)
 *
 * Neither normalises. Complex values are interleaved. Arrays may be host or device memory, aligned
 * to 8 bytes. Out of place, the input and the gaps of a strided output are unchanged.
 *
 * Pass one pointer twice to transform in place. The layouts must then coincide: equal strides and
 * distances for FERRY_FFT_COMPLEX; for FERRY_FFT_REAL, both strides of axis 0 are 1, and the
 * signal's other strides and its distance are twice the spectrum's. Any other overlap is an error.
 */
#ifndef FERRY_FFT_H
#define FERRY_FFT_H

#include "status.h"
#include "stream.h"

enum {
  FERRY_FFT_COMPLEX = 0,
  /* The signal is real, and the spectrum holds n[0] / 2 + 1 values along axis 0. Backward first
   * averages the planes that are their own mirror (k[0] = 0 and n[0] / 2) with their conjugates. */
  FERRY_FFT_REAL = 1
};

/* Strides count elements of their own array (doubles for a real signal), and are positive. If all
 * of an array's strides are 0 it is packed, with axis 0 fastest. Axes past the rank are ignored. */
typedef struct ferry_fft_desc {
  size_t struct_size;
  int64_t rank; /* 1, 2 or 3 */
  int64_t n[3];
  int64_t signal_stride[3];
  int64_t spectrum_stride[3];
  int32_t kind;
  int32_t flags; /* 0, which is also the default of every later field */
} ferry_fft_desc;

typedef struct ferry_fft_plan ferry_fft_plan;

FERRY_API ferry_status ferry_fft_plan_create(const ferry_fft_desc *desc, ferry_fft_plan **plan);

/* Waits for the plan's work first. Null is fine. */
FERRY_API void ferry_fft_plan_destroy(ferry_fft_plan *plan);

FERRY_API ferry_status ferry_fft_forward(ferry_fft_plan *plan, const void *signal, void *spectrum,
                                         ferry_stream *stream);
FERRY_API ferry_status ferry_fft_backward(ferry_fft_plan *plan, const void *spectrum, void *signal,
                                          ferry_stream *stream);

/* `count` transforms, which may be 0. A distance counts the elements from one transform's start to
 * the next, and may be less than a stride: transforms can interleave. */
FERRY_API ferry_status ferry_fft_forward_many(ferry_fft_plan *plan, int64_t count,
                                              const void *signals, int64_t signal_distance,
                                              void *spectra, int64_t spectrum_distance,
                                              ferry_stream *stream);
FERRY_API ferry_status ferry_fft_backward_many(ferry_fft_plan *plan, int64_t count,
                                               const void *spectra, int64_t spectrum_distance,
                                               void *signals, int64_t signal_distance,
                                               ferry_stream *stream);

#endif
