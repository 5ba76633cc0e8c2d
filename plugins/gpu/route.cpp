#include "gpu/route.hpp"

#include <algorithm>
#include <array>

#include "gpu/blocks.hpp"
#include "gpu/own/axis.hpp"
#include "toolkit/variables.hpp"

namespace ferry::gpu {
namespace {

// The architectures, such as "sm_90" or "gfx90a", on which `auto` takes ferry's own kernel. Add one
// only when tests/gpu-check has passed on such a card, and has shown the kernel to be the faster
// route.
constexpr std::array<std::string_view, 0> checked_architectures{};

constexpr std::array<std::string_view, 3> routes{"auto", "own", "vendor"};

std::string_view route() {
  return routes[toolkit::read_choice("FERRY_GPU_FFT", routes).value_or(0)];
}

}  // namespace

std::string describe_route() {
  std::string meaning = route() == "own"
                            ? "ferry's own kernel"
                            : "the vendor's FFT, and the core composes their operators";
  if (route() == "auto" && !checked_architectures.empty())
    meaning = fmt::format("ferry's own kernel on {}, and otherwise {}",
                          fmt::join(checked_architectures, ", "), meaning);
  return fmt::format("FERRY_GPU_FFT={}: plane-wave plans use {}", route(), meaning);
}

void report_no_vendor_fft(const std::string &cause) {
  if (route() == "own") {
    services().log(FERRY_LOG_INFO,
                   (cause + ", so the device transforms only plane-wave plans").c_str());
    return;
  }
  const std::string message = cause +
                              ", so transforms are staged through the host. FERRY_GPU_FFT=own "
                              "would keep plane-wave plans on the device.";
  services().log(FERRY_LOG_WARN, message.c_str());
}

bool goes_own_route(const ferry_pw_desc &desc) {
  const auto is_checked = [](std::string_view name) { return name == vendor::architecture(); };
  if (route() == "vendor" ||
      (route() == "auto" && std::ranges::none_of(checked_architectures, is_checked)))
    return false;
  return std::ranges::all_of(desc.n, [&](int64_t length) {
    const std::string reason = own::why_not_a_length(length);
    if (reason.empty()) return true;
    services().log(
        FERRY_LOG_INFO,
        fmt::format("ferry's own kernel leaves the {} grid to the vendor's FFT, because {}",
                    fmt::join(desc.n, "x"), reason)
            .c_str());
    return false;
  });
}

}  // namespace ferry::gpu
