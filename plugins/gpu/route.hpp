// FERRY_GPU_FFT: whether a plane-wave plan runs on ferry's own kernel, or on the vendor's FFT.
#pragma once

#include <string>

#include "ferry/pw.h"

namespace ferry::gpu {

// The setting and its meaning, for ferry-info. Like the two below, it throws if the value is
// unknown.
std::string describe_route();

// Logs what follows from a missing vendor FFT, which `cause` explains.
void report_no_vendor_fft(const std::string &cause);

// For a plan on the current device. It logs the reason if the grid alone stands in the way.
bool goes_own_route(const ferry_pw_desc &desc);

}  // namespace ferry::gpu
