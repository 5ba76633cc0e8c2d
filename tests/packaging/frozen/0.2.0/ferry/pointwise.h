/* Arithmetic on each point of a grid or a list, on the chosen backend. With the two halves of
 * pw_halves.h it lets a code that moves data itself build the operators of operators.h. */
#ifndef FERRY_POINTWISE_H
#define FERRY_POINTWISE_H

#include "options.h"
#include "status.h"
#include "stream.h"

/* The operations of ferry_pointwise. Each constant's comment gives its `term`. A null factor means
 * 1, except for a spinor. Spinors are laid out as for FERRY_FACTOR_SPINOR. */
enum {
  /* factor * input, where both are real. */
  FERRY_TIMES_REAL = 0,
  /* factor * input, for a real factor and complex fields. */
  FERRY_TIMES_MIXED = 1,
  /* factor * input, where both are complex. */
  FERRY_TIMES_COMPLEX = 2,
  /* conj(factor) * input, where both are complex. */
  FERRY_TIMES_CONJUGATE = 3,
  /* (v + b.sigma) input, for pairs of complex fields. */
  FERRY_TIMES_SPINOR = 4,
  /* The sum of input^2 over real fields. The output is one real grid, and there is no factor. */
  FERRY_SQUARE_REAL = 5,
  /* The same sum of |input|^2, over complex fields. */
  FERRY_SQUARE_COMPLEX = 6,
  /* The spinor density of pairs of complex fields. The output is four real grids. */
  FERRY_SQUARE_SPINOR = 7
};

/* The arguments of ferry_pointwise. All arrays have one shape, and may be host or device memory. A
 * product's output may be its input, with equal distances. Any other overlap is an error. */
typedef struct ferry_pointwise_args {
  size_t struct_size;      /* sizeof this struct */
  int64_t n[3];            /* points, with n[0] fastest. A list is {length, 1, 1}. */
  int64_t padded_n[2];     /* as in ferry_pw_desc */
  int64_t count;           /* fields, at least 1 for a square */
  const void *input;       /* the first field */
  int64_t input_distance;  /* in elements, from one field's start to the next */
  void *output;            /* the first field of a product, or the sum of the squares */
  int64_t output_distance; /* the same for a product's output */
  const void *factor;      /* one array, which all the fields share */
  double keep;             /* the factor on the old output, which with 0 is not read */
  int32_t operation;       /* a FERRY_TIMES_ or FERRY_SQUARE_ constant */
  int32_t flags;           /* the options of options.h */
} ferry_pointwise_args;

/* Computes this at each point, where the operation defines `term`:
 *
 *   output = keep * output + scale * term
 *
 * It runs on the stream's device, or with a null stream on the chosen one. */
FERRY_API ferry_status ferry_pointwise(const ferry_pointwise_args *args, double scale,
                                       ferry_stream *stream);

#endif
