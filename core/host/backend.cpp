#include "host/backend.hpp"

#include "host/context.hpp"
#include "host/device.hpp"
#include "host/simd/choice.hpp"
#include "host/team.hpp"
#include "host/transform.hpp"

namespace ferry::host {
namespace {

const ferry_services *core_services = nullptr;

template <class Desc>
ferry_status create(void * /*context*/, const Desc *desc, void **plan) {
  return toolkit::answer(services(), [&] { *plan = make_transform(*desc).release(); });
}

constexpr ferry_run_entry forward = toolkit::run_transform<services, Direction::forward>;
constexpr ferry_run_entry backward = toolkit::run_transform<services, Direction::backward>;
constexpr ferry_destroy_entry destroy = toolkit::destroy_transform;

constexpr ferry_fft_group fft_group{sizeof fft_group, nullptr, create, forward, backward, destroy};
constexpr ferry_map_group map_group{sizeof map_group, nullptr, create, forward, backward, destroy};
constexpr ferry_pw_group pw_group{sizeof pw_group, nullptr, create, forward, backward, destroy};
constexpr ferry_halves_group halves_group{
    sizeof halves_group, nullptr, create, create, forward, backward, destroy};

constexpr ferry_partial_group partial_group{
    sizeof partial_group, nullptr, create, forward, backward, destroy};

const WithOperators &plan_of(void *plan) {
  return static_cast<const WithOperators &>(*static_cast<const Transform *>(plan));
}

constexpr ferry_operator_group operator_group{
    .struct_size = sizeof operator_group,
    .context = nullptr,
    .apply =
        [](void *, void *plan, void *output_plan, const ferry_apply_args *args, double scale,
           void *) {
          return toolkit::answer(services(),
                                 [&] { plan_of(plan).apply(plan_of(output_plan), *args, scale); });
        },
    .add_density =
        [](void *, void *plan, const ferry_density_args *args, double scale, void *) {
          return toolkit::answer(services(), [&] { plan_of(plan).add_density(*args, scale); });
        },
    .convolve =
        [](void *, void *plan, const ferry_convolve_args *args, double scale, void *) {
          return toolkit::answer(services(), [&] { plan_of(plan).convolve(*args, scale); });
        },
    .exchange =
        [](void *, void *plan, const ferry_exchange_args *args, double scale, void *) {
          return toolkit::answer(services(), [&] { plan_of(plan).exchange(*args, scale); });
        }};

const WithPlaneOperators &planes_of(void *plan) {
  return static_cast<const WithPlaneOperators &>(*static_cast<const Transform *>(plan));
}

constexpr ferry_plane_operator_group plane_operator_group{
    .struct_size = sizeof plane_operator_group,
    .context = nullptr,
    .apply =
        [](void *, void *plan, const ferry_work *work, const void *potential) {
          return toolkit::answer(services(), [&] { planes_of(plan).apply(*work, potential); });
        },
    .add_density =
        [](void *, void *plan, const ferry_work *work) {
          return toolkit::answer(services(), [&] { planes_of(plan).add_density(*work); });
        }};

constexpr ferry_pointwise_group pointwise_group{
    .struct_size = sizeof pointwise_group,
    .context = nullptr,
    .run = [](void *, const ferry_pointwise_args *args, double scale, void *) {
      return toolkit::answer(services(), [&] { run_pointwise(*args, scale); });
    }};

constexpr ferry_table host_table{
    .struct_size = sizeof host_table,
    .allocation = &allocation_group,
    .memory = &memory_group,
    .devices = &device_group,
    .streams = &stream_group,
    .ranges = &range_group,
    .fft = &fft_group,
    .map = &map_group,
    .pw = &pw_group,
    .halves = &halves_group,
    .operators = &operator_group,
    .pointwise = &pointwise_group,
    .partial = &partial_group,
    .plane_operators = &plane_operator_group,
    .takes = [](const void *, void *) { return toolkit::takes_all | FERRY_TAKES_IDLE_AXIS; },
    .routes = nullptr,
    .resets = nullptr};

}  // namespace

void configure(const ferry_services &services, const Threads &threads, std::string_view widest) {
  core_services = &services;
  configure_teams(threads);
  choose_kernels(widest);
}

const ferry_services &services() {
  return *core_services;
}

const ferry_table &table() {
  return host_table;
}

int most_threads() {
  return team_size(INT64_MAX);
}

std::string_view instruction_set() {
  return chosen_kernels<double>().name;
}

}  // namespace ferry::host
