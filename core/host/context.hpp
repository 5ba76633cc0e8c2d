// What the host's entries get from the core.
#pragma once

#include "toolkit/entry.hpp"

namespace ferry::host {

const ferry_services &services();

template <class Real>
struct Scratch : toolkit::PoolScratch<Real> {
  explicit Scratch(size_t reals)
      : toolkit::PoolScratch<Real>(services(), reals, FERRY_MEMORY_HOST, nullptr) {}
};

}  // namespace ferry::host
