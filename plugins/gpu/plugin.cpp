// The plugin's entry point, probe and table.
#include "gpu/context.hpp"
#include "gpu/device.hpp"
#include "gpu/device_tables.hpp"
#include "gpu/own/operators.hpp"
#include "gpu/plan_cache.hpp"
#include "gpu/route.hpp"
#include "gpu/transforms.hpp"
#include "toolkit/options.hpp"

namespace ferry::gpu {
namespace {

const ferry_services *core_services = nullptr;

ferry_status probe(const ferry_services *services, int32_t *priority) {
  core_services = services;
  return toolkit::answer(*services, [&] {
    *priority = vendor::probe();
    services->note(describe_route().c_str());
    own::Tuning::check_settings();
  });
}

uint64_t takes(const void *group, void *plan) {
  return group != &own::operator_group || own::has_operators(plan) ? toolkit::takes_all : 0;
}

// With a setting that cannot be read, making the plan gives the error.
const ferry_route *routes(const void *group, int32_t *count) noexcept {
  std::span<const ferry_route> list;
  if (group == &pw_group) toolkit::answer(services(), [&] { list = plane_wave_routes(); });
  *count = static_cast<int32_t>(list.size());
  return list.data();
}

ferry_table make_table() {
  const char *const no_fft = vendor::why_no_fft();
  if (no_fft != nullptr) report_no_vendor_fft(no_fft);
  const ferry_status status =
      services().add_reclaimer([](void *) { drop_idle_plans(), drop_upload_streams(); }, nullptr);
  if (status != FERRY_SUCCESS) throw Failure(status);
  return {.struct_size = sizeof(ferry_table),
          .allocation = &allocation_group,
          .memory = &memory_group,
          .devices = &device_group,
          .streams = &stream_group,
          .ranges = &range_group,
          .fft = no_fft == nullptr ? &fft_group : nullptr,
          .map = &map_group,
          .pw = &pw_group,
          .halves = no_fft == nullptr ? &halves_group : nullptr,
          .operators = &own::operator_group,
          .pointwise = &pointwise_group,
          .partial = nullptr,
          .plane_operators = nullptr,
          .takes = takes,
          .routes = routes,
          .resets = count_resets};
}

ferry_status activate(const ferry_services *services, const ferry_table *beneath,
                      const ferry_table **table) {
  core_services = services;
  return toolkit::answer(*services, [&] {
    if (beneath->devices != services->host->devices) {
      throw Failure(
          FERRY_UNAVAILABLE,
          "it cannot go on top of another backend's devices; separate the two with a comma");
    }
    static const ferry_table own = make_table();
    *table = &own;
  });
}

}  // namespace

const ferry_services &services() {
  return *core_services;
}

}  // namespace ferry::gpu

const ferry_plugin *ferry_plugin_entry() {
  using namespace ferry::gpu;
  static const ferry_plugin plugin{.struct_size = sizeof plugin,
                                   .abi_major = FERRY_PLUGIN_ABI_MAJOR,
                                   .runtime_library = vendor::runtime_library,
                                   .probe = probe,
                                   .activate = activate};
  return &plugin;
}
