// The entry points of ferry/fft.h, map.h, partial.h, pw.h and pw_halves.h.
#include "runtime/error.hpp"
#include "runtime/range.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/options.hpp"
#include "toolkit/struct_size.hpp"
#include "transform/plans/plan.hpp"

using namespace ferry::core;

struct ferry_fft_plan : Plan {
  using Plan::Plan;
  static constexpr PlanTraits traits{
      .space_name = "signal",
      .frequency_name = "spectrum",
      .in_place = "the strides and distances that ferry/fft.h gives for working in place"};
};

struct ferry_map : Plan {
  using Plan::Plan;
  static constexpr PlanTraits traits{.space_name = "box", .frequency_name = "list"};
};

struct ferry_partial_plan : Plan {
  using Plan::Plan;
  static constexpr PlanTraits traits{.space_name = "signal", .frequency_name = "spectrum"};
};

struct ferry_stick_plan : Plan {
  using Plan::Plan;
  static constexpr PlanTraits traits{.space_name = "sticks", .frequency_name = "coefficients"};
};

namespace {

template <class Desc, class Handle>
ferry_status create(const char *call, const Desc *desc, Handle **handle) {
  return guarded(call, [&] {
    require(handle, "the pointer to the result") = nullptr;
    runtime();
    const Range range(call);
    *handle = new Handle(checked(desc), Handle::traits);
  });
}

struct Batch {
  int64_t count = 1;
  int64_t input_distance = 0;
  int64_t output_distance = 0;
};

ferry_status run(const char *call, Plan *plan, Direction direction, const void *input, void *output,
                 double scale, const ferry_stream *stream, const Batch &batch = {}) {
  return guarded(call, [&] {
    const Range range(call);
    require(plan, "the plan")
        .run(direction, {input, output, batch.count, batch.input_distance, batch.output_distance},
             scale, stream);
  });
}

Batch consecutive(const Plan *plan, Direction direction, int64_t count) {
  if (plan == nullptr) return {};
  const int64_t space = plan->shape().space_distance;
  const int64_t frequency = plan->shape().frequency.span();
  return direction == Direction::forward ? Batch{count, space, frequency}
                                         : Batch{count, frequency, space};
}

// It reads the list only once the count is known to be that of a checked one.
bool is_made_from(const ferry_pw_plan &plan, const ferry_pw_desc &desc) {
  const ferry_pw_desc &own = plan.desc;
  return plan.list && !plan.predates_a_reset() && std::ranges::equal(desc.n, own.n) &&
         desc.kind == own.kind && desc.flags == own.flags &&
         ferry::toolkit::allocated_extents(desc) == std::to_array(own.padded_n) &&
         desc.count == own.count &&
         (desc.count == 0 || (desc.miller != nullptr && locate(desc.miller).host_reaches() &&
                              std::equal(plan.list->begin(), plan.list->end(), desc.miller)));
}

constexpr Direction forward = Direction::forward;
constexpr Direction backward = Direction::backward;

}  // namespace

ferry_status ferry_fft_plan_create(const ferry_fft_desc *desc, ferry_fft_plan **plan) {
  return create(__func__, desc, plan);
}

void ferry_fft_plan_destroy(ferry_fft_plan *plan) {
  delete plan;
}

ferry_status ferry_fft_forward(ferry_fft_plan *plan, const void *signal, void *spectrum,
                               ferry_stream *stream) {
  return run(__func__, plan, forward, signal, spectrum, 1, stream);
}

ferry_status ferry_fft_backward(ferry_fft_plan *plan, const void *spectrum, void *signal,
                                ferry_stream *stream) {
  return run(__func__, plan, backward, spectrum, signal, 1, stream);
}

ferry_status ferry_fft_forward_many(ferry_fft_plan *plan, int64_t count, const void *signals,
                                    int64_t signal_distance, void *spectra,
                                    int64_t spectrum_distance, ferry_stream *stream) {
  return run(__func__, plan, forward, signals, spectra, 1, stream,
             {count, signal_distance, spectrum_distance});
}

ferry_status ferry_fft_backward_many(ferry_fft_plan *plan, int64_t count, const void *spectra,
                                     int64_t spectrum_distance, void *signals,
                                     int64_t signal_distance, ferry_stream *stream) {
  return run(__func__, plan, backward, spectra, signals, 1, stream,
             {count, spectrum_distance, signal_distance});
}

ferry_status ferry_map_create(const ferry_map_desc *desc, ferry_map **map) {
  return create(__func__, desc, map);
}

void ferry_map_destroy(ferry_map *map) {
  delete map;
}

ferry_status ferry_gather(ferry_map *map, const void *box, void *list, double scale,
                          ferry_stream *stream) {
  return run(__func__, map, forward, box, list, scale, stream);
}

ferry_status ferry_scatter(ferry_map *map, const void *list, void *box, double scale,
                           ferry_stream *stream) {
  return run(__func__, map, backward, list, box, scale, stream);
}

ferry_status ferry_partial_plan_create(const ferry_partial_desc *desc, ferry_partial_plan **plan) {
  return create(__func__, desc, plan);
}

void ferry_partial_plan_destroy(ferry_partial_plan *plan) {
  delete plan;
}

ferry_status ferry_partial_forward(ferry_partial_plan *plan, const void *signal, void *spectrum,
                                   double scale, ferry_stream *stream) {
  return run(__func__, plan, forward, signal, spectrum, scale, stream);
}

ferry_status ferry_partial_backward(ferry_partial_plan *plan, const void *spectrum, void *signal,
                                    double scale, ferry_stream *stream) {
  return run(__func__, plan, backward, spectrum, signal, scale, stream);
}

ferry_status ferry_pw_plan_create(const ferry_pw_desc *desc, ferry_pw_plan **plan) {
  return create(__func__, desc, plan);
}

ferry_status ferry_pw_plan_update(const ferry_pw_desc *desc, ferry_pw_plan **plan) {
  return guarded(__func__, [&] {
    std::unique_ptr<ferry_pw_plan> fitting(
        std::exchange(require(plan, "the pointer to the plan"), nullptr));
    if (!fitting || !is_made_from(*fitting, ferry::toolkit::read_descriptor(desc))) {
      fitting.reset();
      runtime();
      const Range range("ferry_pw_plan_update");
      fitting = std::make_unique<ferry_pw_plan>(checked(desc), ferry_pw_plan::traits);
      fitting->list.emplace(desc->miller, desc->miller + (3 * desc->count));
    }
    *plan = fitting.release();
  });
}

void ferry_pw_plan_destroy(ferry_pw_plan *plan) {
  delete plan;
}

ferry_status ferry_pw_forward(ferry_pw_plan *plan, const void *grid, void *coefficients,
                              double scale, ferry_stream *stream) {
  return run(__func__, plan, forward, grid, coefficients, scale, stream);
}

ferry_status ferry_pw_backward(ferry_pw_plan *plan, const void *coefficients, void *grid,
                               double scale, ferry_stream *stream) {
  return run(__func__, plan, backward, coefficients, grid, scale, stream);
}

ferry_status ferry_pw_forward_many(ferry_pw_plan *plan, int64_t count, const void *grids,
                                   int64_t grid_distance, void *coefficients,
                                   int64_t coefficient_distance, double scale,
                                   ferry_stream *stream) {
  return run(__func__, plan, forward, grids, coefficients, scale, stream,
             {count, grid_distance, coefficient_distance});
}

ferry_status ferry_pw_backward_many(ferry_pw_plan *plan, int64_t count, const void *coefficients,
                                    int64_t coefficient_distance, void *grids,
                                    int64_t grid_distance, double scale, ferry_stream *stream) {
  return run(__func__, plan, backward, coefficients, grids, scale, stream,
             {count, coefficient_distance, grid_distance});
}

ferry_status ferry_plane_plan_create(const ferry_plane_desc *desc, ferry_plane_plan **plan) {
  return create(__func__, desc, plan);
}

void ferry_plane_plan_destroy(ferry_plane_plan *plan) {
  delete plan;
}

ferry_status ferry_plane_forward(ferry_plane_plan *plan, int64_t count, const void *planes,
                                 void *sticks, ferry_stream *stream) {
  return run(__func__, plan, forward, planes, sticks, 1, stream, consecutive(plan, forward, count));
}

ferry_status ferry_plane_backward(ferry_plane_plan *plan, int64_t count, const void *sticks,
                                  void *planes, ferry_stream *stream) {
  return run(__func__, plan, backward, sticks, planes, 1, stream,
             consecutive(plan, backward, count));
}

ferry_status ferry_stick_plan_create(const ferry_stick_desc *desc, ferry_stick_plan **plan) {
  return create(__func__, desc, plan);
}

void ferry_stick_plan_destroy(ferry_stick_plan *plan) {
  delete plan;
}

ferry_status ferry_stick_forward(ferry_stick_plan *plan, const void *sticks, void *coefficients,
                                 double scale, ferry_stream *stream) {
  return run(__func__, plan, forward, sticks, coefficients, scale, stream);
}

ferry_status ferry_stick_backward(ferry_stick_plan *plan, const void *coefficients, void *sticks,
                                  double scale, ferry_stream *stream) {
  return run(__func__, plan, backward, coefficients, sticks, scale, stream);
}
