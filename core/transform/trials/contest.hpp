// A call that could take several routes, as a trial sees it.
#pragma once

#include <bit>
#include <span>
#include <string>

#include "ferry/plugin.h"
#include "transform/calls/execute.hpp"

namespace ferry::core {

// Routes are numbered. First come those that the backend's group offers, and these two are last.
inline constexpr int composed_route = FERRY_MOST_ROUTES;
inline constexpr int host_route = composed_route + 1;
inline constexpr int route_count = host_route + 1;

// How an attempt at a route went.
enum class Outcome : uint8_t { declined, failed, serves };

// The order of fallback, which calls attempt(route). The offered routes are rivals, so with
// `wants_rivals` all are tried, up to one that the user has named.
void in_order_of_fallback(std::span<const ferry_route> offered, bool wants_rivals,
                          const std::function<Outcome(int route)> &attempt);

// What a call computes, beyond what its operands show.
struct Task {
  std::string_view name;
  int32_t variant = 0;  // the factor's kind, or the pointwise operation
  int64_t band = 1;     // fields that must stay together
  bool fits_floats = true;
  // The sums over a list and over a grid that lead to one value. A square counts its sums twice.
  int list_sums = 0;
  int grid_sums = 0;
  bool has_pairs = false;  // each field meets each of a second set, or else of its own

  auto operator<=>(const Task &) const = default;
};

inline int roughly(int64_t count) {
  return static_cast<int>(std::bit_width(static_cast<uint64_t>(count)));
}

// What a plan's descriptor has to say about the path that its calls take. Lists count only by their
// rough length.
struct Subject {
  std::string_view name;  // of the kind of plan
  std::array<int64_t, 3> n{};
  int64_t flags = 0;
  int64_t kind = 0;
  int64_t rank = 0;
  int64_t lines = 0;
  int rough_count = 0;
  int rough_sticks = 0;
  std::array<int64_t, 3> space_steps{};  // strides, or padded lengths
  std::array<int64_t, 3> frequency_steps{};
  std::optional<int64_t> map_flags{};
  bool has_mirror = false;

  auto operator<=>(const Subject &) const = default;
};

// Those of a call's plans, with its own first.
using Subjects = toolkit::ShortList<Subject, 2>;

struct Contest {
  const Subjects &subjects;
  const Task &task;
  const Call &call;
  std::span<const ferry_route> offered;
  int64_t points;         // in a grid
  int64_t frequencies;    // in a list
  bool has_small_fields;  // lines or planes, of which a usual call has many
  // Makes a route ready, and gives what runs a call on it. That is empty if the route declines.
  std::function<Kernel(int route)> prepare;
};

// Timing is noisy, so a route displaces the usual one only if it takes at most this part of its
// time.
inline constexpr double clear_gain = 0.8;

// The fields that a trial of this call takes.
int64_t fields_in_trial(const Contest &contest);
// The same for a second set of fields. Each meets all the others, so a trial takes few.
int64_t fields_in_trial(const Contest &contest, const Operand &set);

// The fields on which the winner is then proved, so that it takes each path of the whole call.
int64_t fields_in_proof(const Contest &contest);

// The fields or pairs in the call, or in its trial, with which their times grow.
double work_of(const Contest &contest, bool is_in_trial);

// For messages.
std::string describe(const Contest &contest);
const char *name_of(const Contest &contest, int route);

}  // namespace ferry::core
