// The host's plans.
#pragma once

#include <memory>

#include "toolkit/transform.hpp"

namespace ferry::host {

using toolkit::Direction;
using toolkit::input_field;
using toolkit::output_field;
using toolkit::Transform;

std::unique_ptr<Transform> make_transform(const ferry_fft_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_map_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_pw_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_plane_desc &desc);
std::unique_ptr<Transform> make_transform(const ferry_stick_desc &desc);

}  // namespace ferry::host
