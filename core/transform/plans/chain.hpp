// Operations made of others.
#pragma once

#include "transform/plans/operation.hpp"

namespace ferry::core {

//   space  <- transform ->  box, in scratch  <- map ->  frequency
//
// `box` is one field of it, as the transform lays it out with no gaps. The map takes the scale,
// which backward is multiplied by `backward_factor`.
OperationPtr chain(OperationPtr transform, const Layout &box, OperationPtr map,
                   double backward_factor = 1);

// Runs an operation on several lines of one field. The call is always that one field. `line` is the
// operation's shape, and the distances are between lines.
OperationPtr in_lines(OperationPtr operation, const Shape &line, int64_t lines,
                      int64_t space_distance, int64_t frequency_distance);

// FFTs whose signals are interleaved and whose spectra are consecutive, as one field. `n` has three
// lengths, which are 1 past the rank.
OperationPtr interleaved_ffts(int64_t rank, const int64_t *n, int32_t kind, int32_t flags,
                              int64_t lines);

}  // namespace ferry::core
