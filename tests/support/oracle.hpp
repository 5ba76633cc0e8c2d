// Independent answers. Real data are complex values with no imaginary part.
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <vector>

namespace ferry::test {

using Complex = std::complex<double>;
using Values = std::vector<Complex>;
using Dims = std::array<int64_t, 3>;

inline constexpr int forward_sign = -1;
inline constexpr int backward_sign = 1;

// The RMS error allowed, as a share of the full transform's RMS.
inline constexpr double tolerance = 2e-15;
inline constexpr double single_tolerance = 2e-6;

inline int64_t points(const Dims &n) {
  return n[0] * n[1] * n[2];
}

// The defining sum along each axis, in long double. Axes not in `axes` are left alone.
Values direct_dft(const Values &x, const Dims &n, int sign,
                  std::array<bool, 3> axes = {true, true, true});

// The direct sum on small shapes, and FFTW on large ones.
Values reference_dft(const Values &x, const Dims &n, int sign);

// (a, b) -> (b, a), with the fastest index first.
Values transposed(const Values &x, int64_t a, int64_t b);

Values white_noise(size_t count, uint64_t seed, bool real = false);
Values real_parts(Values values);
Values scaled(Values values, double factor);

double rms(const Values &values);

// Infinite if the sizes differ or a value is not finite.
double rms_error(const Values &got, const Values &expected);

}  // namespace ferry::test
