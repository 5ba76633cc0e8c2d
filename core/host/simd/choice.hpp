// Which instruction sets this processor has, and which of them ferry uses.
#pragma once

#include "host/simd/batch_kernels.hpp"
#include "host/simd/kernels.hpp"

namespace ferry::host {

// Call once. `widest` is a name from instruction_sets, or empty for no bound.
void choose_kernels(std::string_view widest);

// The widest that may be used.
template <class Real>
const Kernels<Real> &chosen_kernels();
template <class Real>
const BatchKernels<Real> &chosen_batch_kernels();

}  // namespace ferry::host
