#include "bench/fftw.hpp"

#include "bench/contenders.hpp"

namespace ferry::bench {
namespace {

// FFTW's calls in one precision.
template <class Real>
struct Calls;

#define FERRY_FFTW_CALLS(Real, prefix)                               \
  template <>                                                        \
  struct Calls<Real> {                                               \
    using Value = prefix##_complex;                                  \
    using Plan = std::shared_ptr<prefix##_plan_s>;                   \
    static constexpr auto init_threads = prefix##_init_threads;      \
    static constexpr auto use_threads = prefix##_plan_with_nthreads; \
    static constexpr auto destroy = prefix##_destroy_plan;           \
    static constexpr auto plan_complex = prefix##_plan_dft;          \
    static constexpr auto plan_r2c = prefix##_plan_dft_r2c;          \
    static constexpr auto plan_c2r = prefix##_plan_dft_c2r;          \
    static constexpr auto complex = prefix##_execute_dft;            \
    static constexpr auto r2c = prefix##_execute_dft_r2c;            \
    static constexpr auto c2r = prefix##_execute_dft_c2r;            \
  }
FERRY_FFTW_CALLS(float, fftwf);
FERRY_FFTW_CALLS(double, fftw);

template <class Real, class Make>
Calls<Real>::Plan measured(int threads, const Make &make) {
  static const bool has_threads = Calls<Real>::init_threads() != 0;
  if (!has_threads) throw std::runtime_error("FFTW has no threads");
  Calls<Real>::use_threads(threads);
  typename Calls<Real>::Plan plan(make(FFTW_MEASURE), Calls<Real>::destroy);
  // SpFFT makes FFTW plans too, and runs each on one thread.
  Calls<Real>::use_threads(1);
  return plan;
}

}  // namespace

FftwPlan plan_fftw(int threads, const std::function<fftw_plan(unsigned)> &make) {
  return measured<double>(threads, make);
}

template <class Real>
DenseFft<Real> make_fftw(const DenseShape &shape) {
  using F = Calls<Real>;
  using Value = std::complex<Real>;
  const Dims &n = shape.n;
  const std::array<int, 3> dims{static_cast<int>(n[2]), static_cast<int>(n[1]),
                                static_cast<int>(n[0])};
  const auto theirs = [](void *values) { return static_cast<F::Value *>(values); };
  Buffer<Value> space(test::points(n) + 2);
  Buffer<Value> spectrum(test::points(n) + 1);
  auto *const grid = reinterpret_cast<Real *>(space.data());
  auto *const box = theirs(spectrum.data());

  // In a batch some fields are not aligned to 16 bytes, and need plans of their own.
  constexpr int64_t in_vector = 16 / sizeof(Real);
  const auto shift_of = [](void *array) {
    return reinterpret_cast<uintptr_t>(array) % 16 / sizeof(Real);
  };
  std::array<typename F::Plan, in_vector> forward;
  std::array<typename F::Plan, in_vector> backward;
  for (int64_t shift = 0; !forward[shift];
       shift = (shift + (test::points(n) * (shape.real ? 1 : 2))) % in_vector) {
    Real *const field = grid + shift;
    forward[shift] = measured<Real>(shape.threads, [&](unsigned flags) {
      return shape.real ? F::plan_r2c(3, dims.data(), field, box, flags)
                        : F::plan_complex(3, dims.data(), theirs(field),
                                          shape.forward_in_place ? theirs(field) : box,
                                          FFTW_FORWARD, flags);
    });
    backward[shift] = measured<Real>(shape.threads, [&](unsigned flags) {
      return shape.real ? F::plan_c2r(3, dims.data(), box, field, flags)
                        : F::plan_complex(3, dims.data(), theirs(field), theirs(field),
                                          FFTW_BACKWARD, flags);
    });
  }
  return {.forward =
              [=, real = shape.real](Real *in, Value *out) {
                auto *const plan = forward[shift_of(in)].get();
                real ? F::r2c(plan, in, theirs(out)) : F::complex(plan, theirs(in), theirs(out));
              },
          .backward =
              [=, real = shape.real](Value *in, Real *out) {
                auto *const plan = backward[shift_of(out)].get();
                real ? F::c2r(plan, theirs(in), out) : F::complex(plan, theirs(in), theirs(out));
              }};
}

template DenseFft<float> make_fftw(const DenseShape &);
template DenseFft<double> make_fftw(const DenseShape &);

}  // namespace ferry::bench
