// Transforms by shape, device and the content of their map, least recently used first out. CP2K
// passes the map on every call and may refill its array, so the address says nothing.
#pragma once

#include <memory>

#include "layers/cp2k/transform.hpp"

namespace ferry::cp2k {

std::shared_ptr<const Transform> find_or_make(const Shape &shape, int32_t device,
                                              std::span<const int> map);

void clear_cache();

}  // namespace ferry::cp2k
