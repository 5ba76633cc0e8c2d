// Running a real call on the route of its verdict, and on the host where that is faster now or the
// device is full.
#pragma once

#include <memory>

#include "transform/trials/contest.hpp"
#include "transform/trials/pace.hpp"

namespace ferry::core {

// Hears which route the call takes, once that is ready. The pace is null if such calls never move.
using Adopt = std::function<void(int route, const std::shared_ptr<const Pace> &pace)>;

// `adopt` may be empty.
void place_and_run(const Contest &contest, const Adopt &adopt);

}  // namespace ferry::core
