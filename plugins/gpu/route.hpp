// FERRY_GPU_FFT: the routes that a plane-wave plan may take, on ferry's own kernel or the vendor's
// FFT.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "ferry/plugin.h"
#include "gpu/own/tuning.hpp"

namespace ferry::gpu {

// The setting and its meaning, for ferry-info. Like the rest, it throws if the value is unknown.
std::string describe_route();

// Logs what follows from a missing vendor FFT, which `cause` explains.
void report_no_vendor_fft(const std::string &cause);

// For the table's entry.
std::span<const ferry_route> plane_wave_routes();

// How the route that a descriptor asks for uses the kernel, or nothing for the vendor's FFT. It
// throws FERRY_UNSUPPORTED if the kernel cannot take the grid.
std::optional<own::Style> kernel_style_for(const ferry_pw_desc &desc);

}  // namespace ferry::gpu
