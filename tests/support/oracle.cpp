#include "support/oracle.hpp"

#include <fftw3.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <random>

namespace ferry::test {
namespace {

struct Wide {
  long double re = 0;
  long double im = 0;
};

struct Pair {
  Wide even;
  Wide odd;
};

// Terms j and n - j share a cosine, and their sines differ in sign. So do results k and n - k.
void sum_line(Wide *line, int64_t stride, const std::vector<Wide> &roots,
              std::vector<Pair> &pairs) {
  const int64_t n = std::ssize(roots);
  for (int64_t j = 0; j <= n / 2; ++j) {
    const Wide a = line[j * stride];
    const Wide b = 2 * j % n == 0 ? Wide{} : line[(n - j) * stride];
    pairs[j] = {.even = {.re = a.re + b.re, .im = a.im + b.im},
                .odd = {.re = a.re - b.re, .im = a.im - b.im}};
  }
  for (int64_t k = 0; k <= n / 2; ++k) {
    Wide even;
    Wide odd;
    for (int64_t j = 0, jk = 0; j <= n / 2; ++j, jk += jk + k < n ? k : k - n) {
      even.re += pairs[j].even.re * roots[jk].re;
      even.im += pairs[j].even.im * roots[jk].re;
      odd.re += pairs[j].odd.re * roots[jk].im;
      odd.im += pairs[j].odd.im * roots[jk].im;
    }
    line[(n - k) % n * stride] = {.re = even.re + odd.im, .im = even.im - odd.re};
    line[k * stride] = {.re = even.re - odd.im, .im = even.im + odd.re};
  }
}

void sum_along(std::vector<Wide> &x, int64_t n, int64_t stride, int sign) {
  std::vector<Wide> roots(n);
  for (int64_t k = 0; k < n; ++k) {
    const long double angle = sign * 2 * std::numbers::pi_v<long double> * k / n;
    roots[k] = {.re = std::cos(angle), .im = std::sin(angle)};
  }
  std::vector<Pair> pairs((n / 2) + 1);
  for (int64_t block = 0; block < std::ssize(x); block += n * stride) {
    for (int64_t at = block; at < block + stride; ++at) sum_line(&x[at], stride, roots, pairs);
  }
}

Values fftw_dft(Values x, const Dims &n, int sign) {
  auto *data = reinterpret_cast<fftw_complex *>(x.data());
  fftw_plan plan = fftw_plan_dft_3d(static_cast<int>(n[2]), static_cast<int>(n[1]),
                                    static_cast<int>(n[0]), data, data, sign, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return x;
}

}  // namespace

Values direct_dft(const Values &x, const Dims &n, int sign, std::array<bool, 3> axes) {
  std::vector<Wide> wide;
  wide.reserve(x.size());
  for (const Complex &value : x) wide.push_back({.re = value.real(), .im = value.imag()});
  int64_t stride = 1;
  for (size_t axis = 0; axis < 3; stride *= n[axis++]) {
    if (axes[axis] && n[axis] > 1) sum_along(wide, n[axis], stride, sign);
  }
  Values result;
  result.reserve(x.size());
  for (const Wide &value : wide) result.emplace_back(value.re, value.im);
  return result;
}

Values reference_dft(const Values &x, const Dims &n, int sign) {
  const bool small = points(n) * (n[0] + n[1] + n[2]) <= 2'000'000;
  return small ? direct_dft(x, n, sign) : fftw_dft(x, n, sign);
}

Values transposed(const Values &x, int64_t a, int64_t b) {
  Values result(x.size());
  for (int64_t at = 0; at < a * b; ++at) result[(at / a) + (b * (at % a))] = x[at];
  return result;
}

Values white_noise(size_t count, uint64_t seed, bool real) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Values values(count);
  for (Complex &value : values) {
    value.real(uniform(random));
    value.imag(real ? 0 : uniform(random));
  }
  return values;
}

Values real_parts(Values values) {
  for (Complex &value : values) value.imag(0);
  return values;
}

Values scaled(Values values, double factor) {
  for (Complex &value : values) value *= factor;
  return values;
}

double rms(const Values &values) {
  return rms_error(values, Values(values.size()));
}

double rms_error(const Values &got, const Values &expected) {
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (got.size() != expected.size()) return wrong;
  double sum = 0;
  for (size_t i = 0; i < got.size(); ++i) sum += std::norm(got[i] - expected[i]);
  if (!std::isfinite(sum)) return wrong;
  return got.empty() ? 0 : std::sqrt(sum / static_cast<double>(got.size()));
}

}  // namespace ferry::test
