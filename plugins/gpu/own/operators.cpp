// Each call on a plan, as the stages that it takes a step of the batch through.
#include "gpu/own/operators.hpp"

#include <algorithm>
#include <optional>

#include "gpu/context.hpp"
#include "gpu/own/plan.hpp"
#include "toolkit/options.hpp"
#include "toolkit/transform.hpp"

namespace ferry::gpu::own {
namespace {

class Operators : public toolkit::Transform {
 public:
  virtual void apply(const Operators &output_plan, const ferry_apply_args &args, double scale,
                     void *stream) const = 0;
  virtual void add_density(const ferry_density_args &args, double scale, void *stream) const = 0;
  virtual void convolve(const ferry_convolve_args &args, double scale, void *stream) const = 0;
};

template <class Real>
class Calls final : public Operators {
 public:
  Calls(const ferry_pw_desc &desc, Style style) : plan_(desc, style) {}

  void run(toolkit::Direction direction, const ferry_work &work) const override {
    in_steps(work.count, false, plan_, work.stream, [&](const Step<Real> &step) {
      if (direction == toolkit::Direction::forward) {
        plan_.grid_to_columns(step, grids(work.input, work.input_distance, step));
        plan_.columns_to_sticks(step);
        plan_.sticks_to_list(step, plan_.along_z(step),
                             lists(work.output, work.output_distance, step), work.scale);
      } else {
        plan_.list_to_sticks(step, lists(work.input, work.input_distance, step), work.scale);
        plan_.sticks_to_columns(step);
        plan_.columns_to_grid(step, grids(work.output, work.output_distance, step));
      }
    });
  }

  // The x stage works in place, unless it stores the columns of another list.
  void apply(const Operators &output_plan, const ferry_apply_args &args, double scale,
             void *stream) const override {
    const KernelPlan<Real> &other = dynamic_cast<const Calls &>(output_plan).plan_;
    const bool has_spinors = args.potential_kind == FERRY_FACTOR_SPINOR;
    std::optional<Scratch<Real>> other_columns;
    if (&other != &plan_)
      other_columns.emplace(step_fields(args.count, has_spinors) * other.column_reals(), stream);
    in_steps(args.count, has_spinors, other, stream, [&](const Step<Real> &step) {
      const Array<const Real> input = lists(args.input, args.input_distance, step);
      plan_.list_to_sticks(step, input, 1);
      plan_.sticks_to_columns(step);

      Step<Real> back = step;
      if (other_columns) back.columns = other_columns->data();
      Stage<Real> x = plan_.along_x(step, has_spinors);
      x.to = other.along_x(back, has_spinors).to;
      x.factor = plan_.shared_grid(static_cast<const Real *>(args.potential),
                                   args.potential_kind == FERRY_FACTOR_COMPLEX ? 2 : 1);
      if (args.potential_kind == FERRY_FACTOR_REAL) {
        x.multiply_between(plan_.load_columns(x), plan_.column_sink());
      } else {
        x.backward(Port::sparse, Port::tile);
        x.on_points(has_spinors ? PhaseKind::times_spinor : PhaseKind::times_complex);
        x.forward(Port::tile, Port::sparse);
      }
      plan_.store_columns(x);
      x.launch(step.fields / (has_spinors ? 2 : 1), stream);

      other.columns_to_sticks(back);
      Stage<Real> z = other.along_z(back);
      z.keep = static_cast<Real>(args.keep);
      z.from.values = input;
      z.factor.data = static_cast<const Real *>(args.diagonal);
      other.sticks_to_list(back, z, lists(args.output, args.output_distance, step), scale);
    });
  }

  // A block owns its rows of the density and adds the bands in order, so results repeat.
  void add_density(const ferry_density_args &args, double scale, void *stream) const override {
    const bool has_spinors = args.density_kind == FERRY_FACTOR_SPINOR;
    const int64_t band = has_spinors ? 2 : 1;
    in_steps(args.count, has_spinors, plan_, stream, [&](const Step<Real> &step) {
      plan_.list_to_sticks(step, lists(args.input, args.input_distance, step), 1);
      plan_.sticks_to_columns(step);

      Stage<Real> x = plan_.along_x(step, has_spinors);
      x.dense = plan_.shared_grid(static_cast<Real *>(args.density), 1);
      x.dense.layout.spin = 2 * x.grid_reals;
      x.sums_per_line = x.rows == Rows::one ? 1 : 2;
      for (int64_t b = 0; b < step.fields / band; ++b)
        x.weights[b] = static_cast<Real>(scale * args.weights[(step.first / band) + b]);
      x.on_points(PhaseKind::load_sums);
      x.backward(plan_.load_columns(x), has_spinors ? Port::tile : Port::sums);
      if (has_spinors) x.on_points(PhaseKind::add_spinor);
      x.on_points(PhaseKind::store_sums);
      x.launch(step.fields / band, stream);
    });
  }

  void convolve(const ferry_convolve_args &args, double scale, void *stream) const override {
    in_steps(args.count, false, plan_, stream, [&](const Step<Real> &step) {
      plan_.grid_to_columns(step, grids(args.input, args.input_distance, step), args.partner);
      plan_.columns_to_sticks(step);

      Stage<Real> z = plan_.along_z(step);
      z.factor.data = static_cast<const Real *>(args.kernel);
      z.is_factor_complex = args.kernel_kind == FERRY_FACTOR_COMPLEX;
      z.forward(Port::dense, Port::tile);
      z.on_frequencies(PhaseKind::filter);
      z.backward(Port::tile, Port::dense);
      z.scale_by(scale);
      z.launch(step.fields, stream);

      plan_.sticks_to_columns(step);
      plan_.columns_to_grid(step, grids(args.output, args.output_distance, step), args.partner,
                            args.keep);
    });
  }

 private:
  template <class Void>
  using Reals = std::conditional_t<std::is_const_v<Void>, const Real, Real>;

  // A step's part of the caller's arrays.
  template <class Void>
  static Array<Reals<Void>> lists(Void *data, int64_t distance, const Step<Real> &step) {
    return {static_cast<Reals<Void> *>(data) + (2 * distance * step.first), {.band = 2 * distance}};
  }

  template <class Void>
  Array<Reals<Void>> grids(Void *data, int64_t distance, const Step<Real> &step) const {
    const int64_t band = plan_.width() * distance;
    auto array =
        plan_.shared_grid(static_cast<Reals<Void> *>(data) + (band * step.first), plan_.width());
    array.layout.band = band;
    return array;
  }

  [[nodiscard]] int64_t step_fields(int64_t count, bool has_spinors) const {
    return std::min(count, plan_.bands_in_a_step() * (has_spinors ? 2 : 1));
  }

  // All scratch is taken first, and only a step's last launch writes to the output. So the core may
  // try again if memory runs out before the second step, and must not after it.
  template <class Body>
  void in_steps(int64_t count, bool has_spinors, const KernelPlan<Real> &other, void *stream,
                const Body &body) const {
    const int64_t most = step_fields(count, has_spinors);
    const Scratch<Real> sticks(most * std::max(plan_.stick_reals(), other.stick_reals()), stream);
    const Scratch<Real> columns(most * plan_.column_reals(), stream);
    for (int64_t first = 0; first < count; first += most) {
      try {
        toolkit::with_failures_only([&] {
          body({first, std::min(most, count - first), sticks.data(), columns.data(), stream});
        });
      } catch (const Failure &failure) {
        if (first == 0 || failure.status() != FERRY_OUT_OF_MEMORY) throw;
        throw toolkit::Amended(FERRY_FAILURE, failure, "Some fields have been updated.");
      }
    }
  }

  KernelPlan<Real> plan_;
};

// A layer above may pass on a plan without asking whether the operators take it.
const Operators *as_ours(void *plan) {
  if (!has_operators(plan))
    throw Failure(FERRY_UNSUPPORTED, "this plan has no operators of its own");
  return static_cast<const Operators *>(static_cast<const toolkit::Transform *>(plan));
}

}  // namespace

toolkit::Transform *make_plan(const ferry_pw_desc &desc, Style style) {
  return toolkit::with_precision(
      desc, [&]<class Real>(Real) -> toolkit::Transform * { return new Calls<Real>(desc, style); });
}

bool has_operators(void *plan) {
  return dynamic_cast<const Operators *>(static_cast<const toolkit::Transform *>(plan)) != nullptr;
}

constinit const ferry_operator_group operator_group{
    .struct_size = sizeof operator_group,
    .context = nullptr,
    .apply =
        [](void *, void *plan, void *output_plan, const ferry_apply_args *args, double scale,
           void *stream) {
          return toolkit::answer(services(), [&] {
            as_ours(plan)->apply(*as_ours(output_plan), *args, scale, stream);
          });
        },
    .add_density =
        [](void *, void *plan, const ferry_density_args *args, double scale, void *stream) {
          return toolkit::answer(services(),
                                 [&] { as_ours(plan)->add_density(*args, scale, stream); });
        },
    .convolve =
        [](void *, void *plan, const ferry_convolve_args *args, double scale, void *stream) {
          return toolkit::answer(services(),
                                 [&] { as_ours(plan)->convolve(*args, scale, stream); });
        },
    // The core composes it from convolve, whose launches each take many pairs.
    .exchange = nullptr};

}  // namespace ferry::gpu::own
