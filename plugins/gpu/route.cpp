#include "gpu/route.hpp"

#include <array>

#include "gpu/own/axis.hpp"
#include "gpu/vendor.hpp"
#include "toolkit/refusal.hpp"
#include "toolkit/variables.hpp"

namespace ferry::gpu {
namespace {

constexpr std::array<std::string_view, 3> settings{"auto", "own", "vendor"};

std::string_view setting() {
  return settings[toolkit::read_choice("FERRY_GPU_FFT", settings, services().setting)];
}

constexpr const char *vendors = "the vendor's FFT";
// Indexed by own::Style.
constexpr std::array<const char *, 3> kernels{"ferry's kernel", "ferry's kernel with small radices",
                                              "ferry's kernel with wide tiles"};

constexpr std::array<ferry_route, 4> racing{
    {{vendors, 0}, {kernels[0], 0}, {kernels[1], 0}, {kernels[2], 0}}};
constexpr std::array<ferry_route, 2> own_first{{{kernels[0], 1}, {vendors, 0}}};
constexpr std::array<ferry_route, 1> vendors_alone{{{vendors, 1}}};

}  // namespace

std::string describe_route() {
  if (setting() == "auto")
    return "FERRY_GPU_FFT=auto: plane-wave plans use the faster of ferry's own kernel and the "
           "vendor's FFT";
  return fmt::format("FERRY_GPU_FFT={}: plane-wave plans use {}", setting(),
                     setting() == "own"
                         ? "ferry's own kernel"
                         : "the vendor's FFT, and the core composes their operators");
}

void report_no_vendor_fft(const std::string &cause) {
  const char *const outcome = setting() == "vendor"
                                  ? ", so transforms are staged through the host. Unset "
                                    "FERRY_GPU_FFT to keep plane-wave plans on the device."
                                  : ", so the device transforms only plane-wave plans, and other "
                                    "transforms are staged through the host.";
  services().log(setting() == "own" ? FERRY_LOG_INFO : FERRY_LOG_WARN, (cause + outcome).c_str());
}

std::span<const ferry_route> plane_wave_routes() {
  if (setting() == "own") return own_first;
  if (setting() == "vendor") return vendors_alone;
  return std::span(racing).subspan(vendor::why_no_fft() != nullptr ? 1 : 0);
}

std::optional<own::Style> kernel_style_for(const ferry_pw_desc &desc) {
  const std::span<const ferry_route> routes = plane_wave_routes();
  const char *const name =
      routes[std::min<size_t>(FERRY_ROUTE_OF(desc.flags), routes.size() - 1)].name;
  if (name == vendors) return std::nullopt;
  const auto style = static_cast<own::Style>(std::ranges::find(kernels, name) - kernels.begin());
  for (const int64_t length : desc.n) {
    if (const std::string reason = own::why_not_a_length(length); !reason.empty()) {
      toolkit::fail(FERRY_UNSUPPORTED,
                    "ferry's own kernel leaves the {} grid to the vendor's FFT, because {}",
                    fmt::join(desc.n, "x"), reason);
    }
  }
  const auto changes = [](int64_t length) {
    return own::radices_of(length, true) != own::radices_of(length, false);
  };
  if (style == own::Style::small_radices && std::ranges::none_of(desc.n, changes))
    throw toolkit::Failure(FERRY_UNSUPPORTED, "this grid's radices are small already");
  return style;
}

}  // namespace ferry::gpu
