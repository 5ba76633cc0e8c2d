// The grammar of FERRY_BACKEND:
//
//   request = stack {"," stack}      the first usable one is taken
//   stack   = layer {"+" layer}      bottom first
//   layer   = name ["." variant]
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ferry::core {

struct LayerRequest {
  std::string name;
  std::string variant;  // empty for any
};
using StackRequest = std::vector<LayerRequest>;

// Drops case and spaces, and resolves aliases. Does not check that the names exist.
std::vector<StackRequest> parse_request(std::string_view text);

}  // namespace ferry::core
