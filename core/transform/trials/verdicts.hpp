// What the trials have found in this process, and when to hold another.
#pragma once

#include <memory>

#include "runtime/facts.hpp"
#include "transform/trials/contest.hpp"
#include "transform/trials/pace.hpp"

namespace ferry::core {

struct Decision {
  int route;
  std::shared_ptr<Pace> pace;  // if the route has won a race against the host
};

// The route for a call. It holds a trial, unless one has settled a like call with as long a batch.
// It throws if the route that the user has named is wrong.
Decision decide(const Contest &contest);

// Says that a call has gone to the host for lack of memory, unless that has been said before.
void warn_of_full_device(const Contest &contest, std::string_view cause) noexcept;

// Each verdict, for ferry_report.
void add_verdicts(Facts &facts);

}  // namespace ferry::core
