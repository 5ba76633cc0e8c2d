// The 3D FFT of a box whose rows are contiguous.
#pragma once

#include "host/transform.hpp"

namespace ferry::host {

// Null for any other shape or layout, which then takes one pass for each axis.
template <class Real>
std::unique_ptr<Transform> make_box_fft(const ferry_fft_desc &desc);

}  // namespace ferry::host
