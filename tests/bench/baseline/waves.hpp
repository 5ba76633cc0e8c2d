// The plain recipe for a batch of complex waves on the vendor's FFT: clear, scatter, FFT, multiply,
// FFT and gather. For exchange it multiplies by a loop over the orbitals, with two FFTs each. It
// lies in the same module as the baseline of baseline.hpp.
#pragma once

#include "support/g_lists.hpp"
#include "support/oracle.hpp"

namespace ferry::bench {

enum class Job : uint8_t { round_trip, apply, density, exchange };

struct Waves {
  int32_t device;
  test::Dims n;
  test::GList list;
  int64_t bands;
  test::Values coefficients;
  std::vector<double> potential;
  // For exchange, whose orbitals are the first few bands.
  int64_t orbitals;
  test::GList pair_list;
  std::vector<double> kernel;  // for each G of that list
};

class WaveRecipe {
 public:
  WaveRecipe() = default;
  WaveRecipe(const WaveRecipe &) = delete;
  WaveRecipe &operator=(const WaveRecipe &) = delete;
  virtual ~WaveRecipe() = default;

  // Waits for the work. `place` is where the caller's coefficients, potential and density lie.
  virtual void run(Job job, int32_t place) = 0;

  // The coefficients, or the density from zero, after one run. Forward is scaled by 1 / points.
  virtual test::Values answer(Job job, int32_t place) = 0;
};

using MakeWaveRecipe = WaveRecipe *(const Waves &);

}  // namespace ferry::bench

extern "C" [[gnu::visibility("default")]] ferry::bench::MakeWaveRecipe ferry_make_wave_recipe;
