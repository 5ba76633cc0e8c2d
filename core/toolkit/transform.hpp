// A backend's plans, and the table entries that run and destroy any of them.
#pragma once

#include "toolkit/direction.hpp"
#include "toolkit/entry.hpp"

namespace ferry::toolkit {

class Transform {
 public:
  Transform() = default;
  Transform(const Transform &) = delete;
  Transform &operator=(const Transform &) = delete;
  virtual ~Transform() = default;

  virtual void run(Direction direction, const ferry_work &work) const = 0;
};

template <const ferry_services &(*services)(), Direction direction>
ferry_status run_transform(void * /*context*/, void *plan, const ferry_work *work) {
  return answer(services(), [&] { static_cast<const Transform *>(plan)->run(direction, *work); });
}

inline void destroy_transform(void * /*context*/, void *plan) {
  delete static_cast<Transform *>(plan);
}

// One field of an array whose elements are `width` reals each.
template <class Real>
const Real *input_field(const ferry_work &work, int64_t field, int64_t width) {
  return static_cast<const Real *>(work.input) + (field * work.input_distance * width);
}

template <class Real>
Real *output_field(const ferry_work &work, int64_t field, int64_t width) {
  return static_cast<Real *>(work.output) + (field * work.output_distance * width);
}

}  // namespace ferry::toolkit
