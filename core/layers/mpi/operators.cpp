// The operators, from a plan's two halves and ferry_pointwise. Between the halves one band at a
// time is on the grid, in memory where the plan runs. Nothing is tried again, so no sum is added
// twice.
//
// Each operator is a class whose constructor checks the arguments and borrows all the memory. A
// rank on which that fails goes straight to the first agreement, where the others meet it.
#include "layers/mpi/calls.hpp"
#include "layers/mpi/operands.hpp"
#include "layers/mpi/pass.hpp"
#include "layers/mpi/site.hpp"

namespace ferry::mpi {
namespace {

constexpr auto forward = toolkit::Direction::forward;
constexpr auto backward = toolkit::Direction::backward;

// The fields of one round: whole bands, and no more than both plans' exchanges like to take.
int64_t round_size(int64_t count, int64_t band, const Plan &plan, const Plan &target) {
  const int64_t most = std::min(plan.exchange().most_fields(), target.exchange().most_fields());
  return std::min(count, std::max(band, most - (most % band)));
}

// The operation that multiplies a plan's grid by a factor of this kind.
int32_t times(const Plan &plan, int32_t kind) {
  if (plan.is_real()) return FERRY_TIMES_REAL;
  return std::array{FERRY_TIMES_MIXED, FERRY_TIMES_COMPLEX, FERRY_TIMES_SPINOR}.at(kind);
}

class Apply : ApplyOperands {
 public:
  Apply(const Plan &plan, const ferry_apply_args *given, double scale, ferry_stream *stream)
      : ApplyOperands(plan, given),
        plan_(plan),
        scale_(scale),
        band_(fields_in_band(args.potential_kind)),
        step_(round_size(args.count, band_, plan, target)),
        grid_site_(plan, stream),
        list_site_(Site(target, stream).beside(output.data)),
        route_(plan, step_, stream),
        potential_(Resident::grid(grid_site_, potential, grids_in_factor(args.potential_kind))),
        diagonal_(Resident::list(list_site_, diagonal)),
        grid_(grid_site_.borrow(band_ * plan.slab_bytes())) {
    if (&target != &plan) other_route_.emplace(target, step_, stream);
    if (args.keep != 0 || args.diagonal != nullptr)
      list_ = list_site_.borrow(target.shape().frequency.span_bytes());
  }

  void run(Pass &pass) const {
    pass.require_same({"count", args.count});
    pass.require_same({"potential_kind", args.potential_kind});
    pass.require_same({"the number of output_plan", target.number()});
    pass.require_same(
        {"the number of diagonals", diagonal.is_empty() ? 0 : 1, plan_.has_vectors()});
    const Route &onward = other_route_ ? *other_route_ : route_;
    for (int64_t first = 0; first < args.count; first += step_) {
      const int64_t fields = std::min(step_, args.count - first);
      pass.each(fields, [&](int64_t f) { route_.run_sticks(backward, f, input.field(first + f)); });
      pass.exchange(route_, backward, fields);
      pass.each(fields, [&](int64_t f) { multiply(f, onward); }, band_);
      pass.exchange(onward, forward, fields);
      pass.starts_updating(first + fields);
      pass.each(fields, [&](int64_t f) { store(f, first + f, onward); });
    }
  }

 private:
  void multiply(int64_t field, const Route &onward) const {
    route_.run_planes(backward, field, grid_.get(), band_);
    grid_site_.on_grid(
        {times(plan_, args.potential_kind), potential_.get(), grid_.get(), grid_.get()});
    onward.run_planes(forward, field, grid_.get(), band_);
  }

  // The output may be the input, so the diagonal's term is added before the output is written.
  void store(int64_t field, int64_t index, const Route &onward) const {
    onward.run_sticks(forward, field, list_ ? list_.get() : output.field(index), scale_);
    if (!list_) return;
    if (args.diagonal != nullptr) {
      list_site_.on_list({FERRY_TIMES_MIXED, diagonal_.get(), input.field(index), list_.get(), 1});
    }
    list_site_.on_list({FERRY_TIMES_MIXED, nullptr, list_.get(), output.field(index), args.keep});
  }

  const Plan &plan_;
  double scale_;
  int64_t band_;
  int64_t step_;
  Site grid_site_;
  Site list_site_;  // beside the output, so that coefficients cross the bus once each way
  Route route_;
  std::optional<Route> other_route_;  // for an output plan
  Resident potential_;
  Resident diagonal_;
  Block grid_;
  Block list_;  // if the transform cannot write the output itself
};

class AddDensity : DensityOperands {
 public:
  AddDensity(const Plan &plan, const ferry_density_args *given, double scale, ferry_stream *stream)
      : DensityOperands(plan, given),
        plan_(plan),
        scale_(scale),
        band_(fields_in_band(args.density_kind)),
        step_(round_size(args.count, band_, plan, plan)),
        site_(plan, stream),
        route_(plan, step_, stream),
        grid_(site_.borrow(band_ * plan.slab_bytes())) {
    if (args.count > 0 && !site_.holds(args.density))
      sum_ = site_.borrow(density.layout.span_bytes());
  }

  void run(Pass &pass) const {
    pass.require_same({"count", args.count});
    pass.require_same({"density_kind", args.density_kind});
    pass.require_same({"the number of weights", args.weights != nullptr ? args.count / band_ : 0,
                       plan_.has_points()});
    for (int64_t first = 0; first < args.count; first += step_) {
      const int64_t fields = std::min(step_, args.count - first);
      pass.each(fields, [&](int64_t f) { route_.run_sticks(backward, f, input.field(first + f)); });
      pass.exchange(route_, backward, fields);
      pass.starts_updating(first + fields);
      pass.each(fields, [&](int64_t f) { add(f, (first + f) / band_); }, band_);
    }
    if (!sum_) return;
    pass.local([&] {
      site_.beside(args.density)
          .on_grid({FERRY_TIMES_REAL, nullptr, sum_.get(), args.density, 1},
                   grids_in_factor(args.density_kind));
    });
  }

 private:
  void add(int64_t field, int64_t band) const {
    if (!plan_.has_points()) return;
    const int32_t scalar = plan_.is_real() ? FERRY_SQUARE_REAL : FERRY_SQUARE_COMPLEX;
    route_.run_planes(backward, field, grid_.get(), band_);
    site_.on_grid({.operation = band_ == 2 ? FERRY_SQUARE_SPINOR : scalar,
                   .factor = nullptr,
                   .input = grid_.get(),
                   .output = sum_ ? sum_.get() : args.density,
                   .keep = sum_ && band == 0 ? 0.0 : 1.0,
                   .scale = args.weights != nullptr ? scale_ * args.weights[band] : scale_});
  }

  const Plan &plan_;
  double scale_;
  int64_t band_;
  int64_t step_;
  Site site_;
  Route route_;
  Block grid_;
  Block sum_;  // if the density is across the bus: the bands' sum, which then crosses it once
};

class Convolve : ConvolveOperands {
 public:
  Convolve(const Plan &plan, const ferry_convolve_args *given, double scale, ferry_stream *stream)
      : ConvolveOperands(plan, given),
        plan_(plan),
        scale_(scale),
        step_(round_size(args.count, 1, plan, plan)),
        site_(plan, stream),
        route_(plan, step_, stream),
        kernel_(Resident::list(site_, kernel)),
        partner_(Resident::grid(site_, partner)),
        list_(site_.borrow(2 * plan.real_bytes() * plan.desc().count)) {
    if (args.keep != 0 || args.partner != nullptr) grid_ = site_.borrow(plan.slab_bytes());
  }

  void run(Pass &pass) const {
    pass.require_same({"count", args.count});
    pass.require_same({"kernel_kind", args.kernel_kind, plan_.has_vectors()});
    pass.require_same({"the number of partners", partner.is_empty() ? 0 : 1, plan_.has_points()});
    for (int64_t first = 0; first < args.count; first += step_) {
      const int64_t fields = std::min(step_, args.count - first);
      pass.each(fields, [&](int64_t f) { load(f, input.field(first + f)); });
      pass.exchange(route_, forward, fields);
      pass.each(fields, [&](int64_t f) { multiply(f); });
      pass.exchange(route_, backward, fields);
      pass.starts_updating(first + fields);
      pass.each(fields, [&](int64_t f) { store(f, output.field(first + f)); });
    }
  }

 private:
  void load(int64_t field, void *grid) const {
    if (args.partner != nullptr) {
      site_.on_grid({plan_.is_real() ? FERRY_TIMES_REAL : FERRY_TIMES_CONJUGATE, partner_.get(),
                     grid, grid_.get()});
    }
    route_.run_planes(forward, field, args.partner != nullptr ? grid_.get() : grid);
  }

  void multiply(int64_t field) const {
    route_.run_sticks(forward, field, list_.get());
    site_.on_list({kernel.layout.type.is_complex ? FERRY_TIMES_COMPLEX : FERRY_TIMES_MIXED,
                   kernel_.get(), list_.get(), list_.get()});
    route_.run_sticks(backward, field, list_.get(), scale_);
  }

  void store(int64_t field, void *grid) const {
    route_.run_planes(backward, field, grid_ ? grid_.get() : grid);
    if (!grid_) return;
    site_.on_grid(
        {times(plan_, FERRY_FACTOR_COMPLEX), partner_.get(), grid_.get(), grid, args.keep});
  }

  const Plan &plan_;
  double scale_;
  int64_t step_;
  Site site_;
  Route route_;
  Resident kernel_;
  Resident partner_;
  Block list_;
  Block grid_;  // if the transforms cannot use the caller's grids themselves
};

template <class Operator, class Args>
void run(Call call, const Plan &plan, const Args *given, double scale, ferry_stream *stream) {
  std::optional<Operator> work;
  Pass pass(plan, call, stream);
  pass.local([&] { work.emplace(plan, given, scale, stream); });
  if (work) work->run(pass);
  pass.settle();
}

}  // namespace

void apply(const Plan &plan, const ferry_apply_args *given, double scale, ferry_stream *stream) {
  run<Apply>(Call::apply, plan, given, scale, stream);
}

void add_density(const Plan &plan, const ferry_density_args *given, double scale,
                 ferry_stream *stream) {
  run<AddDensity>(Call::add_density, plan, given, scale, stream);
}

void convolve(const Plan &plan, const ferry_convolve_args *given, double scale,
              ferry_stream *stream) {
  run<Convolve>(Call::convolve, plan, given, scale, stream);
}

}  // namespace ferry::mpi
