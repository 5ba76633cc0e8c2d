// FERRY_PLACEMENT: where a call runs if it has no stream, and all its arrays are in host memory.
#pragma once

#include "toolkit/variables.hpp"

namespace ferry::toolkit {

enum class Placement : uint8_t { automatic, device, host };

inline constexpr std::array<std::string_view, 3> placements{"auto", "device", "host"};

// A user who names a backend wants it used.
inline Placement read_placement() {
  if (is_set("FERRY_PLACEMENT"))
    return static_cast<Placement>(read_choice("FERRY_PLACEMENT", placements));
  const std::string_view request = read_text("FERRY_BACKEND");
  const std::string first = lower_case(trim(request.substr(0, request.find_first_of("+,"))));
  return first.empty() || first == "auto" ? Placement::automatic : Placement::device;
}

}  // namespace ferry::toolkit
