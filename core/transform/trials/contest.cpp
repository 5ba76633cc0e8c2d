#include "transform/trials/contest.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace ferry::core {

void in_order_of_fallback(std::span<const ferry_route> offered, bool wants_rivals,
                          const std::function<Outcome(int route)> &attempt) {
  bool is_served = false;
  for (int route = 0; route < std::ssize(offered) && (wants_rivals || !is_served); ++route) {
    const Outcome outcome = attempt(route);
    if (outcome != Outcome::declined && offered[route].is_named != 0) return;
    is_served |= outcome == Outcome::serves;
  }
  if (!is_served && attempt(composed_route) != Outcome::serves) attempt(host_route);
}

// Eight fields, unless they are so large that the core would cut the batch, or so small that only
// many of them can show a device's speed. Pairs grow as the square, so those get an eighth of each
// set.
int64_t fields_in_trial(const Contest &contest) {
  const Call &call = contest.call;
  const Task &task = contest.task;
  if (call.count <= 2 * task.band) return call.count;
  int64_t bytes = 1;
  for (const Operand &operand : call.operands) {
    if (!operand.is_shared)
      bytes += operand.layout.one_field().elements() * operand.layout.type.bytes();
  }
  int64_t usual = std::max<int64_t>(8, contest.has_small_fields ? (4 << 20) / bytes : 0);
  if (task.has_pairs) usual = std::clamp(call.count / 8, 2 * task.band, usual);
  const int64_t fitting = std::max(2 * task.band, (256 << 20) / bytes / task.band * task.band);
  return std::min({call.count, usual / task.band * task.band, fitting});
}

int64_t fields_in_trial(const Contest &contest, const Operand &set) {
  const int64_t band = contest.task.band;
  return std::min({set.fields(), band * std::clamp<int64_t>(set.fields() / band / 8, 2, 8),
                   std::max(2 * band, fields_in_trial(contest))});
}

int64_t fields_in_proof(const Contest &contest) {
  return std::max(fields_in_trial(contest),
                  fields_for_every_path(contest.call, contest.task.band, contest.task.has_pairs));
}

double work_of(const Contest &contest, bool is_in_trial) {
  const int64_t fields = is_in_trial ? fields_in_trial(contest) : contest.call.count;
  int64_t partners = contest.task.has_pairs ? fields : 1;
  for (const Operand &set : contest.call.operands) {
    if (set.is_set && !set.is_empty())
      partners = is_in_trial ? fields_in_trial(contest, set) : set.fields();
  }
  return static_cast<double>(fields) * static_cast<double>(partners);
}

std::string describe(const Contest &contest) {
  const Subject &subject = contest.subjects[0];
  const double work = work_of(contest, true);
  return fmt::format("{} {} on {}, for {} {}{} in {} precision and {} memory", subject.name,
                     contest.task.name, fmt::join(subject.n, " x "), static_cast<int64_t>(work),
                     contest.task.has_pairs ? "pair" : "field", work == 1 ? "" : "s",
                     (subject.flags & FERRY_SINGLE) != 0 ? "single" : "double",
                     memtype_names.at(contest.call.input().location.type));
}

const char *name_of(const Contest &contest, int route) {
  if (route == host_route) return "the host";
  return route == composed_route ? "the backend's FFT and map" : contest.offered[route].name;
}

}  // namespace ferry::core
