// The plugin's entry point, probe and table.
#include "opencl/discovery.hpp"
#include "opencl/memory.hpp"
#include "opencl/plan_cache.hpp"
#include "opencl/streams.hpp"
#include "opencl/transforms.hpp"
#include "toolkit/options.hpp"

namespace ferry::opencl {
namespace {

const ferry_services *core_services = nullptr;

constexpr ferry_table own_table{.struct_size = sizeof(ferry_table),
                                .allocation = &allocation_group,
                                .memory = &memory_group,
                                .devices = &device_group,
                                .streams = &stream_group,
                                .ranges = nullptr,
                                .fft = &fft_group,
                                .map = &map_group,
                                .pw = nullptr,
                                .halves = nullptr,
                                .operators = nullptr,
                                .pointwise = &pointwise_group,
                                .partial = nullptr,
                                .plane_operators = nullptr,
                                .takes = [](const void *, void *) { return toolkit::takes_all; },
                                .routes = nullptr,
                                .resets = nullptr};

ferry_status probe(const ferry_services *services, int32_t *priority) {
  core_services = services;
  *priority = 0;
  return answer([] { set_devices(find_devices()); });
}

ferry_status activate(const ferry_services *services, const ferry_table *beneath,
                      const ferry_table **table) {
  if (beneath->devices != services->host->devices) {
    return services->fail(FERRY_UNAVAILABLE,
                          "the layer beneath has devices already; separate the two with a comma");
  }
  *table = &own_table;
  return services->add_reclaimer([](void *) { drop_cached_ffts(); }, nullptr);
}

}  // namespace

const ferry_services &services() {
  return *core_services;
}

}  // namespace ferry::opencl

const ferry_plugin *ferry_plugin_entry() {
  static const ferry_plugin plugin{.struct_size = sizeof plugin,
                                   .abi_major = FERRY_PLUGIN_ABI_MAJOR,
                                   .runtime_library = "libOpenCL.so.1",
                                   .probe = ferry::opencl::probe,
                                   .activate = ferry::opencl::activate};
  return &plugin;
}
