// What the host's entries get from the core.
#pragma once

#include "toolkit/entry.hpp"

namespace ferry::host {

const ferry_services &services();

struct Scratch : toolkit::PoolScratch<double> {
  explicit Scratch(size_t doubles) : PoolScratch(services(), doubles, FERRY_MEMORY_HOST, nullptr) {}
};

}  // namespace ferry::host
