// FFTs on OpenCL whose lines do not fit a GPU's local memory, or only just do. Each shape takes
// seconds to compile, so most are left to tests/release/opencl-lengths.
#include <ferry/ferry.hpp>

#include "support/catch.hpp"
#include "support/oracle.hpp"

using namespace ferry::test;

namespace {

// The reals of an array as ferry takes them: with or without the imaginary parts.
template <class Real>
std::vector<Real> to_reals(const Values &values, bool real) {
  std::vector<Real> reals;
  for (const Complex &value : values) {
    reals.push_back(static_cast<Real>(value.real()));
    if (!real) reals.push_back(static_cast<Real>(value.imag()));
  }
  return reals;
}

template <class Real>
Values to_values(const std::vector<Real> &reals, bool real) {
  Values values;
  for (size_t at = 0; at < reals.size(); at += real ? 1 : 2) {
    values.emplace_back(reals[at], real ? 0 : reals[at + 1]);
  }
  return values;
}

template <class Real>
void require_right(const Dims &n, int32_t kind) {
  constexpr bool is_single = std::is_same_v<Real, float>;
  CAPTURE(n, kind, is_single);
  const bool real = kind == FERRY_FFT_REAL;
  const Values signal = white_noise(points(n), n[0], real);
  const Values whole = reference_dft(signal, n, forward_sign);
  Values spectrum;
  for (int64_t at = 0; at < points(n); ++at) {
    if (!real || at % n[0] <= n[0] / 2) spectrum.push_back(whole[at]);
  }
  const ferry_fft_desc desc{sizeof desc, 3,    {n[0], n[1], n[2]},          {},
                            {},          kind, is_single ? FERRY_SINGLE : 0};
  ferry_fft_plan *made = nullptr;
  require_success(ferry_fft_plan_create(&desc, &made));
  const std::unique_ptr<ferry_fft_plan, void (*)(ferry_fft_plan *)> plan(made,
                                                                         ferry_fft_plan_destroy);
  const double allowed = is_single ? 2e-6 : tolerance;

  std::vector<Real> space = to_reals<Real>(signal, real);
  std::vector<Real> frequency(2 * spectrum.size());
  require_success(ferry_fft_forward(plan.get(), space.data(), frequency.data(), nullptr));
  CHECK(rms_error(to_values(frequency, false), spectrum) <= allowed * rms(spectrum));
  frequency = to_reals<Real>(spectrum, false);
  require_success(ferry_fft_backward(plan.get(), frequency.data(), space.data(), nullptr));
  const Values expected = scaled(signal, static_cast<double>(points(n)));
  CHECK(rms_error(to_values(space, real), expected) <= allowed * rms(expected));
}

}  // namespace

TEST_CASE("a line that would overflow a CPU driver's stack") {
  require_right<double>({65536, 1, 1}, FERRY_FFT_COMPLEX);
}

TEST_CASE("odd real lines that VkFFT lacks are staged") {
  for (const int64_t n : {1025, 20011}) require_right<double>({n, 1, 1}, FERRY_FFT_REAL);
}

TEST_CASE("long, prime and real lengths in double precision", "[.][slow]") {
  for (const Dims &n :
       {Dims{20011, 1, 1}, {2039, 1, 1}, {28561, 1, 1}, {3, 2, 8192}, {5, 1021, 1}}) {
    require_right<double>(n, FERRY_FFT_COMPLEX);
  }
  for (const Dims &n :
       {Dims{1021, 3, 1}, {4094, 3, 1}, {4096, 3, 1}, {20014, 1, 1}, {4374, 3, 2}}) {
    require_right<double>(n, FERRY_FFT_REAL);
  }
}

TEST_CASE("long, prime and real lengths in single precision", "[.][slow]") {
  for (const int64_t n : {4093, 8190, 65536, 100003})
    require_right<float>({n, 1, 1}, FERRY_FFT_COMPLEX);
  for (const Dims &n : {Dims{2047, 1, 1}, {2049, 1, 1}, {131072, 1, 1}, {12, 4099, 1}}) {
    require_right<float>(n, FERRY_FFT_REAL);
  }
}
