// The host's plans.
#pragma once

#include <memory>

#include "ferry/partial.h"
#include "toolkit/options.hpp"
#include "toolkit/transform.hpp"

namespace ferry::host {

using toolkit::Direction;
using toolkit::input_field;
using toolkit::output_field;
using toolkit::Transform;

// The plans of the pw group. Arguments are as ferry_operator_group has them.
class WithOperators : public Transform {
 public:
  virtual void apply(const WithOperators &output_plan, const ferry_apply_args &args,
                     double scale) const = 0;
  virtual void add_density(const ferry_density_args &args, double scale) const = 0;
  virtual void convolve(const ferry_convolve_args &args, double scale) const = 0;
  virtual void exchange(const ferry_exchange_args &args, double scale) const = 0;
};

// The plane plans of the halves group. Arguments are as ferry_plane_operator_group has them.
class WithPlaneOperators : public Transform {
 public:
  virtual void apply(const ferry_work &work, const void *potential) const = 0;
  virtual void add_density(const ferry_work &work) const = 0;
};

void run_pointwise(const ferry_pointwise_args &args, double scale);

std::unique_ptr<Transform> make_transform(const ferry_fft_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_map_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_pw_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_plane_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_stick_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_partial_desc &desc);

// A partial transform of complex lines of this length, through a map that has no mirror.
std::unique_ptr<Transform> make_mapped_sticks(const ferry_partial_desc &desc, size_t length);

}  // namespace ferry::host
