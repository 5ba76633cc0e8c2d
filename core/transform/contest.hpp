// A call that could take several routes, as a trial sees it.
#pragma once

#include <span>
#include <string>

#include "ferry/plugin.h"
#include "transform/execute.hpp"

namespace ferry::core {

// Routes are numbered. First come those that the backend's group offers, and these two are last.
inline constexpr int composed_route = FERRY_MOST_ROUTES;
inline constexpr int host_route = composed_route + 1;
inline constexpr int route_count = host_route + 1;

enum class Job : uint8_t {
  forward,
  backward,
  apply,
  add_density,
  convolve,
  plane_apply,
  plane_density,
  pointwise
};

// What a call computes, beyond what its operands show.
struct Task {
  Job job;
  int32_t variant = 0;  // the factor's kind, or the pointwise operation
  int64_t band = 1;     // fields that must stay together
  bool fits_floats = true;
};

// What a plan's descriptor has to say about the path that its calls take. Lists count only by their
// rough length.
struct Subject {
  const char *name;  // of the kind of plan
  std::array<int64_t, 3> n{};
  int32_t flags = 0;
  std::array<int64_t, 7> details{};
};

struct Contest {
  const Subject &subject;
  const Task &task;
  const Call &call;
  uint64_t path;  // from path_of
  std::span<const ferry_route> offered;
  int64_t points;         // in a grid
  int64_t frequencies;    // in a list
  bool has_small_fields;  // lines or planes, of which a usual call has many
  // Makes a route ready, and gives what runs a call on it. That is empty if the route declines.
  std::function<Kernel(int route)> prepare;
};

// Whether FERRY_PLACEMENT has a say.
bool is_placeable(const Call &call);

// The fields that a trial of this call takes.
int64_t fields_in_trial(const Call &call, const Task &task, bool has_small_fields);

// What a call has to say about its path, in the low 44 bits.
uint64_t path_of(const Call &call, const Task &task, bool has_small_fields);

// For messages.
std::string describe(const Contest &contest);
const char *name_of(const Contest &contest, int route);

}  // namespace ferry::core
