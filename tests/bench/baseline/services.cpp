// The little that a vendor layer asks of the core.
#include <cstdio>
#include <cstdlib>

#include "gpu/vendor.hpp"

namespace ferry::bench {

// Only the simulator needs one.
[[gnu::weak]] extern const ferry_fft_group host_fft;

}  // namespace ferry::bench

const ferry_services &ferry::gpu::services() {
  static ferry_table host{};
  static ferry_services own{};
  host.fft = &bench::host_fft;
  own.host = &host;
  own.log = [](int32_t, const char *message) { std::fprintf(stderr, "baseline: %s\n", message); };
  own.setting = [](const char *name) -> const char * { return std::getenv(name); };
  return own;
}
