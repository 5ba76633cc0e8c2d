// The compiler's own test of the processor spares nodes Highway's library, which has no other use.
#include "host/simd/choice.hpp"

#include <algorithm>

#include "host/backend.hpp"

namespace ferry::host {
namespace {

std::array<bool, instruction_sets.size()> is_usable{};

// In the order of instruction_sets. Each has the features that Highway compiles its target for.
std::array<bool, instruction_sets.size()> find_supported() {
#ifdef __x86_64__
  __builtin_cpu_init();
  const bool sse4 = __builtin_cpu_supports("sse4.2");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return {avx512, avx2, sse4, false, true};
#else
  return {false, false, false, true, true};
#endif
}

template <class Table>
const Table &widest_usable(const std::array<const Table *, instruction_sets.size()> &built) {
  for (size_t i = 0; i < built.size(); ++i) {
    if (built[i] != nullptr && is_usable[i]) return *built[i];
  }
  return *built.back();
}

}  // namespace

void choose_kernels(std::string_view widest) {
  is_usable = find_supported();
  if (widest.empty()) return;
  const auto wider = std::ranges::find(instruction_sets, widest) - instruction_sets.begin();
  std::fill_n(is_usable.begin(), wider, false);
}

template <class Real>
const Kernels<Real> &chosen_kernels() {
  return widest_usable(built_kernels<Real>());
}

template <class Real>
const BatchKernels<Real> &chosen_batch_kernels() {
  return widest_usable(built_batch_kernels<Real>());
}

template const Kernels<float> &chosen_kernels();
template const Kernels<double> &chosen_kernels();
template const BatchKernels<float> &chosen_batch_kernels();
template const BatchKernels<double> &chosen_batch_kernels();

}  // namespace ferry::host
