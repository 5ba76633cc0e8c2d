// What the trials have found in this process, and when to hold another.
#pragma once

#include "runtime/facts.hpp"
#include "transform/contest.hpp"

namespace ferry::core {

struct Decision {
  int route;
  bool is_final;  // or else it holds for this call alone
};

// Holds a trial, unless one has settled a like call. It throws if the route that the user has named
// is wrong.
Decision decide(const Contest &contest);

// Each verdict, for ferry_report.
void add_verdicts(Facts &facts);

}  // namespace ferry::core
