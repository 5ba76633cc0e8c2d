// The plans. Extents, strides and indices come in ferry's order, with the fastest axis first.
// Every call is on the null stream, so its result is complete when it returns.
#include <nanobind/stl/array.h>

#include <algorithm>
#include <memory>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "operands.hpp"

namespace ferry::python {
namespace {

using Triple = std::array<int64_t, 3>;

template <class Struct>
Struct blank() {
  Struct fields{};
  fields.struct_size = sizeof fields;
  return fields;
}

// The part that the operators' arguments have in common.
template <class Args>
Args reading(const Operand &input) {
  auto args = blank<Args>();
  args.count = input.count;
  args.input = pointer(&input);
  args.input_distance = input.distance;
  return args;
}

class PwPlan {
 public:
  PwPlan(const Triple &n, int64_t count, Address miller, int32_t kind, int32_t flags)
      : n_(n), flags_(flags) {
    auto desc = blank<ferry_pw_desc>();
    std::ranges::copy(n, desc.n);
    desc.count = count;
    desc.miller = static_cast<const int32_t *>(pointer(miller));
    desc.kind = kind;
    desc.flags = flags;
    ferry_pw_plan *plan = nullptr;
    without_gil([&] { return ferry_pw_plan_create(&desc, &plan); });
    plan_.reset(plan);
  }

  template <auto Transform>
  void transform(const Operand &input, const Operand &output, double scale) const {
    without_gil([&] {
      return Transform(plan_.get(), input.count, pointer(&input), input.distance, pointer(&output),
                       output.distance, scale, nullptr);
    });
  }

  void apply(const Operand &input, const Operand &output, const Operand &potential, int32_t kind,
             const Operand *diagonal, const PwPlan &output_plan, double keep, double scale) const {
    auto args = reading<ferry_apply_args>(input);
    args.output = pointer(&output);
    args.output_distance = output.distance;
    args.potential = pointer(&potential);
    args.potential_kind = kind;
    args.diagonal = pointer(diagonal);
    args.output_plan = &output_plan == this ? nullptr : output_plan.plan_.get();
    args.keep = keep;
    without_gil([&] { return ferry_pw_apply(plan_.get(), &args, scale, nullptr); });
  }

  void density(const Operand &input, const Operand &density, int32_t kind, Address weights,
               double keep, double scale) const {
    auto args = reading<ferry_density_args>(input);
    args.weights = static_cast<const double *>(pointer(weights));
    args.density = pointer(&density);
    args.density_kind = kind;
    if (keep != 1) rescale(args.density, kind == FERRY_FACTOR_SPINOR ? 4 : 1, keep);
    without_gil([&] { return ferry_pw_add_density(plan_.get(), &args, scale, nullptr); });
  }

  void convolve(const Operand &input, const Operand &output, const Operand &kernel, int32_t kind,
                const Operand *partner, double keep, double scale) const {
    auto args = reading<ferry_convolve_args>(input);
    args.output = pointer(&output);
    args.output_distance = output.distance;
    args.kernel = pointer(&kernel);
    args.kernel_kind = kind;
    args.partner = pointer(partner);
    args.keep = keep;
    without_gil([&] { return ferry_pw_convolve(plan_.get(), &args, scale, nullptr); });
  }

  // Without orbitals, the bands are the orbitals.
  void exchange(const Operand &input, const Operand &output, const PwPlan *band_plan,
                const Operand *orbitals, const Operand *orbital_output, const PwPlan *orbital_plan,
                Address weights, Address band_weights, const Operand &kernel, int32_t components,
                double keep, double scale) const {
    auto args = reading<ferry_exchange_args>(input);
    args.output = pointer(&output);
    args.output_distance = output.distance;
    if (band_plan != nullptr) args.band_plan = band_plan->plan_.get();
    if (orbitals != nullptr) {
      args.orbital_count = orbitals->count;
      args.orbitals = pointer(orbitals);
      args.orbital_distance = orbitals->distance;
    }
    if (orbital_output != nullptr) {
      args.orbital_output = pointer(orbital_output);
      args.orbital_output_distance = orbital_output->distance;
      args.band_weights = static_cast<const double *>(pointer(band_weights));
    }
    if (orbital_plan != nullptr) args.orbital_plan = orbital_plan->plan_.get();
    args.with_itself = orbitals == nullptr ? 1 : 0;
    args.weights = static_cast<const double *>(pointer(weights));
    args.kernel = pointer(&kernel);
    args.components = components;
    args.keep = keep;
    without_gil([&] { return ferry_pw_exchange(plan_.get(), &args, scale, nullptr); });
  }

 private:
  // A factor of 0 clears the real grids, whatever they held.
  void rescale(void *grids, int64_t count, double factor) const {
    const int64_t cells = n_[0] * n_[1] * n_[2];
    if (factor == 0) {
      const size_t real_bytes = (flags_ & FERRY_SINGLE) != 0 ? sizeof(float) : sizeof(double);
      without_gil([&] { return ferry_memset(grids, 0, count * cells * real_bytes, nullptr); });
      return;
    }
    auto args = blank<ferry_pointwise_args>();
    std::ranges::copy(n_, args.n);
    args.count = count;
    args.input = args.output = grids;
    args.input_distance = args.output_distance = cells;
    args.operation = FERRY_TIMES_REAL;
    args.flags = flags_;
    without_gil([&] { return ferry_pointwise(&args, factor, nullptr); });
  }

  std::unique_ptr<ferry_pw_plan, WithoutGil<ferry_pw_plan_destroy>> plan_;
  Triple n_;
  int32_t flags_;
};

// The host backend starts as many threads as OpenMP allows the calling one, unless FERRY_THREADS is
// set. 0 leaves that alone.
template <class Call>
ferry_status with_threads([[maybe_unused]] int threads, const Call &call) {
#ifdef _OPENMP
  if (threads > 0) {
    const int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    const ferry_status status = call();
    omp_set_num_threads(before);
    return status;
  }
#endif
  return call();
}

class FftPlan {
 public:
  FftPlan(int64_t rank, const Triple &n, const Triple &signal_stride, const Triple &spectrum_stride,
          int32_t kind, int32_t flags) {
    auto desc = blank<ferry_fft_desc>();
    desc.rank = rank;
    std::ranges::copy(n, desc.n);
    std::ranges::copy(signal_stride, desc.signal_stride);
    std::ranges::copy(spectrum_stride, desc.spectrum_stride);
    desc.kind = kind;
    desc.flags = flags;
    ferry_fft_plan *plan = nullptr;
    without_gil([&] { return ferry_fft_plan_create(&desc, &plan); });
    plan_.reset(plan);
  }

  void run(bool is_forward, int64_t count, Address signals, int64_t signal_distance,
           Address spectra, int64_t spectrum_distance, int threads) const {
    without_gil([&] {
      return with_threads(threads, [&] {
        return is_forward
                   ? ferry_fft_forward_many(plan_.get(), count, pointer(signals), signal_distance,
                                            pointer(spectra), spectrum_distance, nullptr)
                   : ferry_fft_backward_many(plan_.get(), count, pointer(spectra),
                                             spectrum_distance, pointer(signals), signal_distance,
                                             nullptr);
      });
    });
  }

 private:
  std::unique_ptr<ferry_fft_plan, WithoutGil<ferry_fft_plan_destroy>> plan_;
};

}  // namespace

void bind_plans(nb::module_ &module) {
  const auto constant = [&](const char *name, int32_t value) { module.attr(name) = value; };
  constant("SINGLE", FERRY_SINGLE);
  constant("ON_HOST", FERRY_ON_HOST);
  constant("PW_REAL", FERRY_PW_REAL);
  constant("PW_REAL_HALF", FERRY_PW_REAL_HALF);
  constant("PW_COMPLEX", FERRY_PW_COMPLEX);
  constant("FFT_REAL", FERRY_FFT_REAL);
  constant("FFT_IDLE_LAST", FERRY_FFT_IDLE_LAST);
  constant("FFT_COMPLEX", FERRY_FFT_COMPLEX);
  constant("FACTOR_REAL", FERRY_FACTOR_REAL);
  constant("FACTOR_COMPLEX", FERRY_FACTOR_COMPLEX);
  constant("FACTOR_SPINOR", FERRY_FACTOR_SPINOR);

  const nb::arg arg;
  const nb::arg optional = nb::arg().none();
  nb::class_<PwPlan>(module, "PwPlan")
      .def(nb::init<const Triple &, int64_t, Address, int32_t, int32_t>())
      .def("forward", &PwPlan::transform<ferry_pw_forward_many>)
      .def("backward", &PwPlan::transform<ferry_pw_backward_many>)
      .def("apply", &PwPlan::apply, arg, arg, arg, arg, optional, arg, arg, arg)
      .def("density", &PwPlan::density)
      .def("convolve", &PwPlan::convolve, arg, arg, arg, arg, optional, arg, arg)
      .def("exchange", &PwPlan::exchange, arg, arg, optional, optional, optional, optional, arg,
           arg, arg, arg, arg, arg);

  nb::class_<FftPlan>(module, "FftPlan")
      .def(nb::init<int64_t, const Triple &, const Triple &, const Triple &, int32_t, int32_t>())
      .def("run", &FftPlan::run);
}

}  // namespace ferry::python
