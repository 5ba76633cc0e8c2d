#include "transform/trials/contest.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/runtime.hpp"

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

bool is_placeable(const Call &call) {
  return runtime().has_devices && call.stream.object == nullptr &&
         std::ranges::none_of(call.operands, [](const Operand &operand) {
           return !operand.is_empty() && operand.location.device_reaches();
         });
}

// Eight fields, unless they are so large that the core would cut the batch, or so small that only
// many of them can show a device's speed.
int64_t fields_in_trial(const Contest &contest) {
  const Call &call = contest.call;
  const Task &task = contest.task;
  if (call.count <= 2 * task.band) return call.count;
  int64_t bytes = 1;
  for (const Operand &operand : call.operands) {
    if (!operand.is_shared)
      bytes += operand.layout.one_field().elements() * operand.layout.type.bytes();
  }
  const int64_t usual = std::max<int64_t>(8, contest.has_small_fields ? (4 << 20) / bytes : 0);
  const int64_t fitting = std::max(2 * task.band, (256 << 20) / bytes / task.band * task.band);
  return std::min({call.count, usual / task.band * task.band, fitting});
}

int64_t fields_in_trial(const Contest &contest, const Operand &set) {
  const int64_t band = contest.task.band;
  return std::min({set.fields(), band * std::clamp<int64_t>(set.fields() / band / 8, 2, 8),
                   std::max(2 * band, fields_in_trial(contest))});
}

std::string describe(const Contest &contest) {
  const Subject &subject = contest.subjects[0];
  const int64_t fields = fields_in_trial(contest);
  return fmt::format("{} {} on {}, for {} {} in {} precision and {} memory", subject.name,
                     contest.task.name, fmt::join(subject.n, " x "), fields,
                     fields == 1 ? "field" : "fields",
                     (subject.flags & FERRY_SINGLE) != 0 ? "single" : "double",
                     memtype_names.at(contest.call.input().location.type));
}

const char *name_of(const Contest &contest, int route) {
  if (route == host_route) return "the host";
  return route == composed_route ? "the backend's FFT and map" : contest.offered[route].name;
}

}  // namespace ferry::core
