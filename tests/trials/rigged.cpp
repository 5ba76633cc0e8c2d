#include "trials/rigged.hpp"

#include <ferry/plugin.h>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace ferry::test {
namespace {

const ferry_services *services = nullptr;
const ferry_table *beneath = nullptr;
std::mutex mutex;

// The tests use complex doubles.
ferry_status spoil(Flaw flaw, void *output, int64_t count, int64_t distance, void *stream) {
  if (flaw == Flaw::error) return services->fail(FERRY_FAILURE, "rigged to fail");
  int64_t field = flaw == Flaw::later_fields ? std::max<int64_t>(count - 1, 1) : 0;
  if (flaw == Flaw::past_eight) field = 8;
  if (flaw == Flaw::past_a_launch) field = 64;
  if (flaw == Flaw::none || flaw == Flaw::small_factor || field >= count) return FERRY_SUCCESS;
  double *const place = static_cast<double *>(output) + (2 * distance * field);
  double value = 0;
  beneath->memory->copy(nullptr, &value, place, sizeof value, stream);
  beneath->streams->synchronize(nullptr, stream);
  value = flaw == Flaw::nan ? NAN : value * (1 + 1e-6);
  beneath->memory->copy(nullptr, place, &value, sizeof value, stream);
  return beneath->streams->synchronize(nullptr, stream);
}

struct Plan {
  void *inner = nullptr;
  int route = 0;

  // Counts a run, and gives the scale to use.
  [[nodiscard]] double start(double scale) const {
    const std::lock_guard lock(mutex);
    rig().latest_route = rig().route_taken = route;
    ++rig().runs;
    return flaw() == Flaw::small_factor ? scale * (1 + 1e-6) : scale;
  }
  [[nodiscard]] Flaw flaw() const { return rig().flaws[route]; }
};

const Plan &plan_of(void *plan) {
  return *static_cast<Plan *>(plan);
}

template <ferry_run_entry ferry_pw_group::*entry>
ferry_status transform(void * /*context*/, void *plan, const ferry_work *given) {
  ferry_work work = *given;
  work.scale = plan_of(plan).start(work.scale);
  const ferry_status status = (beneath->pw->*entry)(nullptr, plan_of(plan).inner, &work);
  return status != FERRY_SUCCESS ? status
                                 : spoil(plan_of(plan).flaw(), work.output, work.count,
                                         work.output_distance, work.stream);
}

constexpr ferry_pw_group pw{sizeof pw,
                            nullptr,
                            [](void *, const ferry_pw_desc *desc, void **plan) {
                              Plan made{.route = FERRY_ROUTE_OF(desc->flags)};
                              const ferry_status status =
                                  beneath->pw->create(nullptr, desc, &made.inner);
                              if (status != FERRY_SUCCESS) return status;
                              *plan = new Plan(made);
                              const std::lock_guard lock(mutex);
                              ++rig().plans_made, ++rig().plans_alive;
                              return status;
                            },
                            transform<&ferry_pw_group::forward>,
                            transform<&ferry_pw_group::backward>,
                            [](void *, void *plan) {
                              beneath->pw->destroy(nullptr, plan_of(plan).inner);
                              delete &plan_of(plan);
                              const std::lock_guard lock(mutex);
                              --rig().plans_alive;
                            }};

constexpr ferry_operator_group operators{
    sizeof operators,
    nullptr,
    [](void *, void *plan, void *other, const ferry_apply_args *args, double scale, void *stream) {
      const ferry_status status =
          beneath->operators->apply(nullptr, plan_of(plan).inner, plan_of(other).inner, args,
                                    plan_of(plan).start(scale), stream);
      return status != FERRY_SUCCESS ? status
                                     : spoil(plan_of(plan).flaw(), args->output, args->count,
                                             args->output_distance, stream);
    },
    [](void *, void *plan, const ferry_density_args *args, double scale, void *stream) {
      const ferry_status status = beneath->operators->add_density(
          nullptr, plan_of(plan).inner, args, plan_of(plan).start(scale), stream);
      return status != FERRY_SUCCESS
                 ? status
                 : spoil(plan_of(plan).flaw(), args->density, args->count, 0, stream);
    },
    [](void *, void *plan, const ferry_convolve_args *args, double scale, void *stream) {
      rig().fields_convolved += args->count;
      const ferry_status status = beneath->operators->convolve(nullptr, plan_of(plan).inner, args,
                                                               plan_of(plan).start(scale), stream);
      return status != FERRY_SUCCESS ? status
                                     : spoil(plan_of(plan).flaw(), args->output, args->count,
                                             args->output_distance, stream);
    },
    nullptr};

template <auto group, auto entry>
ferry_status run_and_spoil(void * /*context*/, void *plan, const ferry_work *work) {
  const ferry_status status = ((beneath->*group)->*entry)(nullptr, plan, work);
  return status != FERRY_SUCCESS ? status
                                 : spoil(rig().flaw_of_the_rest, work->output, work->count,
                                         work->output_distance, work->stream);
}

ferry_status activate(const ferry_services *given, const ferry_table *below,
                      const ferry_table **result) {
  services = given;
  beneath = below;
  static ferry_fft_group fft = *below->fft;
  static ferry_map_group map = *below->map;
  static ferry_halves_group halves = *below->halves;
  static ferry_pointwise_group pointwise = *below->pointwise;
  fft.forward = run_and_spoil<&ferry_table::fft, &ferry_fft_group::forward>;
  map.gather = run_and_spoil<&ferry_table::map, &ferry_map_group::gather>;
  halves.forward = run_and_spoil<&ferry_table::halves, &ferry_halves_group::forward>;
  pointwise.run = [](void *, const ferry_pointwise_args *args, double scale, void *stream) {
    const ferry_status status = beneath->pointwise->run(nullptr, args, scale, stream);
    return status != FERRY_SUCCESS ? status
                                   : spoil(rig().flaw_of_the_rest, args->output, 1, 0, stream);
  };
  static ferry_allocation_group allocation = *below->allocation;
  allocation.allocate = [](void *, size_t bytes, ferry_memtype type, void **block) {
    return rig().refuses_host_memory ? services->fail(FERRY_FAILURE, "rigged to refuse")
                                     : beneath->allocation->allocate(nullptr, bytes, type, block);
  };
  static ferry_table table{};
  table.allocation = &allocation;
  table.struct_size = sizeof table;
  table.fft = &fft, table.map = &map, table.halves = &halves, table.pointwise = &pointwise,
  table.pw = &pw, table.operators = &operators;
  table.takes = [](const void *group, void *plan) {
    return group == &operators ? beneath->takes(beneath->operators, plan_of(plan).inner)
                               : uint64_t{FERRY_TAKES_DOUBLE};
  };
  table.routes = [](const void *group, int32_t *count) {
    return group == &pw ? beneath->routes(beneath->pw, count) : nullptr;
  };
  *result = &table;
  return FERRY_SUCCESS;
}

}  // namespace

Rig &rig() {
  static Rig only;
  return only;
}

}  // namespace ferry::test

const ferry_plugin *ferry_plugin_entry() {
  static const ferry_plugin plugin{sizeof plugin, FERRY_PLUGIN_ABI_MAJOR, nullptr,
                                   [](const ferry_services *, int32_t *priority) {
                                     return *priority = 0, ferry_status{FERRY_SUCCESS};
                                   },
                                   ferry::test::activate};
  return &plugin;
}
