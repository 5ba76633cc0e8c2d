// What the trials have found in this process, and when to hold another.
#pragma once

#include "runtime/facts.hpp"
#include "transform/trials/contest.hpp"

namespace ferry::core {

// The route for a call. It holds a trial, unless one has settled a like call. It throws if the
// route that the user has named is wrong.
int decide(const Contest &contest);

// Each verdict, for ferry_report.
void add_verdicts(Facts &facts);

}  // namespace ferry::core
