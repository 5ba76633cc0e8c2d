// The formulas of ferry/pointwise.h at one point, as plain C++17 that device compilers take too.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ferry/pointwise.h"

// A vendor's launch file defines this as its mark for device code.
#ifndef FERRY_KERNEL
#define FERRY_KERNEL
#endif

namespace ferry::toolkit {

// What an operation's arrays hold. A width counts the reals in one element.
struct PointwiseForm {
  int64_t input_width;
  int64_t output_width;
  int64_t factor_width;  // 0 for a square, which has no factor and sums its fields
  int64_t band;          // fields that go together: 2 for a spinor
};

constexpr PointwiseForm form_of(int32_t operation) {
  const bool is_square = operation >= FERRY_SQUARE_REAL;
  const bool is_real = operation == FERRY_TIMES_REAL || operation == FERRY_SQUARE_REAL;
  const bool by_complex = operation == FERRY_TIMES_COMPLEX || operation == FERRY_TIMES_CONJUGATE;
  const bool is_spinor = operation == FERRY_TIMES_SPINOR || operation == FERRY_SQUARE_SPINOR;
  const int64_t width = is_real ? 1 : 2;
  const int64_t factor_width = by_complex ? 2 : 1;
  return {width, is_square ? 1 : width, is_square ? 0 : factor_width, is_spinor ? 2 : 1};
}

// Whether a float would lose this factor, or its product with a small constant. The core does such
// a multiplication on the host in double precision, so no other backend meets one.
constexpr bool is_beyond_floats(double factor, double largest = 0x1p120) {
  const double size = factor < 0 ? -factor : factor;
  return size > largest || (size != 0 && size < 1 / largest);
}

// Whether floats would not do for an operation. A square may leave their range, and a scale that is
// far from 1 is then what brings it back.
constexpr bool needs_doubles(int32_t operation, double scale, double keep) {
  const bool is_square = operation >= FERRY_SQUARE_REAL;
  return is_beyond_floats(keep) || is_beyond_floats(scale, is_square ? 0x1p60 : 0x1p120) ||
         (is_square && scale == 0);
}

// Calls body(std::integral_constant<int32_t, operation>{}).
template <int32_t candidate = FERRY_TIMES_REAL, class Body>
void with_operation(int32_t operation, const Body &body) {
  if (operation == candidate) {
    body(std::integral_constant<int32_t, candidate>{});
  } else if constexpr (candidate < FERRY_SQUARE_SPINOR) {
    with_operation<candidate + 1>(operation, body);
  }
}

// The arrays of one band: one field, or the two of a spinor. Steps count reals. The arithmetic is
// done in `Wide`.
template <class Real, class Wide = Real>
struct Band {
  const Real *input;
  Real *output;
  const Real *factor;
  int64_t input_step;   // from the up field to the down field
  int64_t output_step;  // the same, or from one grid of a spinor density to the next
  int64_t factor_step;  // from one grid of a spinor potential to the next
  Wide keep;
  Wide scale;

  // Does element `at`. It reads all of its input first, so the output may be the input.
  template <int32_t operation>
  FERRY_KERNEL void update(int64_t at) const {
    if constexpr (operation == FERRY_TIMES_REAL) {
      put(at, factor != nullptr ? Wide{factor[at]} * input[at] : Wide{input[at]});
    } else if constexpr (operation == FERRY_SQUARE_REAL) {
      put(at, Wide{input[at]} * input[at]);
    } else {
      update_complex<operation>(at, input[2 * at], input[(2 * at) + 1]);
    }
  }

  template <int32_t operation>
  FERRY_KERNEL void update_complex(int64_t at, Wide re, Wide im) const {
    if constexpr (operation == FERRY_SQUARE_COMPLEX) {
      put(at, (re * re) + (im * im));
    } else if constexpr (operation == FERRY_TIMES_SPINOR || operation == FERRY_SQUARE_SPINOR) {
      const Real *const down = input + input_step + (2 * at);
      update_spinor<operation>(at, re, im, down[0], down[1]);
    } else if (factor == nullptr) {
      put(2 * at, re, im);
    } else if constexpr (operation == FERRY_TIMES_MIXED) {
      put(2 * at, factor[at] * re, factor[at] * im);
    } else {
      const Wide c = factor[2 * at];
      const Wide s =
          operation == FERRY_TIMES_COMPLEX ? factor[(2 * at) + 1] : -factor[(2 * at) + 1];
      put(2 * at, (c * re) - (s * im), (c * im) + (s * re));
    }
  }

  // The spinor is (a + ib, c + id).
  template <int32_t operation>
  FERRY_KERNEL void update_spinor(int64_t at, Wide a, Wide b, Wide c, Wide d) const {
    if constexpr (operation == FERRY_SQUARE_SPINOR) {
      const Wide up = (a * a) + (b * b);
      const Wide down = (c * c) + (d * d);
      put(at, up + down);
      put(at + output_step, 2 * ((a * c) + (b * d)));
      put(at + (2 * output_step), 2 * ((a * d) - (b * c)));
      put(at + (3 * output_step), up - down);
    } else {
      const Wide v = factor[at];
      const Wide x = factor[at + factor_step];
      const Wide y = factor[at + (2 * factor_step)];
      const Wide z = factor[at + (3 * factor_step)];
      put(2 * at, ((v + z) * a) + (x * c) + (y * d), ((v + z) * b) + (x * d) - (y * c));
      put((2 * at) + output_step, ((v - z) * c) + (x * a) - (y * b),
          ((v - z) * d) + (x * b) + (y * a));
    }
  }

  FERRY_KERNEL void put(int64_t at, Wide term) const {
    output[at] = static_cast<Real>(keep == 0 ? scale * term : (keep * output[at]) + (scale * term));
  }

  FERRY_KERNEL void put(int64_t at, Wide re, Wide im) const {
    put(at, re);
    put(at + 1, im);
  }
};

// Band `index` of a call whose padded_n is filled in. Each later band of a square adds to the sum.
template <class Real, class Wide = Real>
FERRY_KERNEL Band<Real, Wide> band_of(const ferry_pointwise_args &args, const PointwiseForm &form,
                                      double scale, int64_t index) {
  const bool is_square = form.factor_width == 0;
  const int64_t grid = args.padded_n[0] * args.padded_n[1] * args.n[2];
  const int64_t input_step = args.input_distance * form.input_width;
  const int64_t output_step = is_square ? grid : args.output_distance * form.output_width;
  return {static_cast<const Real *>(args.input) + (index * form.band * input_step),
          static_cast<Real *>(args.output) + (is_square ? 0 : index * form.band * output_step),
          static_cast<const Real *>(args.factor),
          input_step,
          output_step,
          grid,
          static_cast<Wide>(is_square && index > 0 ? 1 : args.keep),
          static_cast<Wide>(scale)};
}

}  // namespace ferry::toolkit
