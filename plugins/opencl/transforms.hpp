// The groups that compute. The core composes plane-wave transforms and operators from these three.
#pragma once

#include "opencl/api.hpp"
#include "toolkit/transform.hpp"

namespace ferry::opencl {

extern const ferry_fft_group fft_group;
extern const ferry_map_group map_group;
extern const ferry_pointwise_group pointwise_group;

template <class Group, class Made>
constexpr Group group_of() {
  return {sizeof(Group),
          nullptr,
          [](void *, const auto *desc, void **plan) {
            return answer([&] { *plan = static_cast<toolkit::Transform *>(new Made(*desc)); });
          },
          toolkit::run_transform<services, toolkit::Direction::forward>,
          toolkit::run_transform<services, toolkit::Direction::backward>,
          toolkit::destroy_transform};
}

}  // namespace ferry::opencl
