// The plane-wave transform and its halves, composed from an FFT and an index map:
//
//   space  <- FFT ->  box, in scratch  <- gather, scatter ->  frequency
#pragma once

#include "ferry/ferry.h"
#include "transform/plans/operation.hpp"

namespace ferry::core {

// An FFT with an idle axis, from one without. It is null for any other FFT.
OperationPtr compose(const ferry_fft_desc &desc);

OperationPtr compose(const ferry_pw_desc &desc);
OperationPtr compose(const ferry_plane_desc &desc);
OperationPtr compose(const ferry_stick_desc &desc);

}  // namespace ferry::core
