// One trial of a call's routes on the device that is here: the proof against the host, and the
// race.
#pragma once

#include "transform/trials/contest.hpp"

namespace ferry::core {

// A route that has failed or found no memory this often is given up.
inline constexpr int most_setbacks = 3;

struct Finding {
  enum State : uint8_t { untried, declined, no_memory, failed, wrong, right };

  State state = untried;
  int setbacks = 0;
  double error = -1;    // the worst value's, if it was proved
  int64_t fields = 0;   // in the longest batch that has proved it for later calls too
  double seconds = -1;  // if it has raced
  std::string cause{};  // of a failure
};

using Findings = std::array<Finding, route_count>;

// Tries the routes that earlier trials have left open, unless those have settled them. It then
// proves the winner on as long a batch as the call needs. It says whether memory was so short that
// it used the caller's arrays, and throws only if the host cannot do its part or the device is
// lost.
bool hold_trial(const Contest &contest, Findings &findings, bool is_settled);

// The route that serves, by these findings. It is the host unless another is right.
int winner(const Findings &findings);

}  // namespace ferry::core
