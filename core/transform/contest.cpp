#include "transform/contest.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "runtime/runtime.hpp"

namespace ferry::core {
namespace {

constexpr std::array job_names{"forward",  "backward", "apply",       "add_density",
                               "convolve", "apply",    "add_density", "arithmetic"};

}  // namespace

bool is_placeable(const Call &call) {
  return runtime().has_devices && call.stream.object == nullptr &&
         std::ranges::none_of(call.operands, [](const Operand &operand) {
           return !operand.is_empty() && operand.location.device_reaches();
         });
}

// Eight fields, unless they are so large that the core would cut the batch, or so small that only
// many of them can show a device's speed.
int64_t fields_in_trial(const Call &call, const Task &task, bool has_small_fields) {
  if (call.count <= 2 * task.band) return call.count;
  int64_t bytes = 1;
  for (const Operand &operand : call.operands) {
    if (!operand.is_shared)
      bytes += operand.layout.one_field().elements() * operand.layout.type.bytes();
  }
  const int64_t usual = std::max<int64_t>(8, has_small_fields ? (4 << 20) / bytes : 0);
  const int64_t fitting = std::max(2 * task.band, (256 << 20) / bytes / task.band * task.band);
  return std::min({call.count, usual / task.band * task.band, fitting});
}

uint64_t path_of(const Call &call, const Task &task, bool has_small_fields) {
  uint64_t path = 0;
  const auto add = [&](unsigned bits, auto value) {
    path = (path << bits) | static_cast<uint64_t>(value);
  };
  add(3, task.job);
  add(3, task.variant);
  add(5, std::bit_width(static_cast<uint64_t>(fields_in_trial(call, task, has_small_fields))));
  for (const bool fact :
       {task.fits_floats, call.scale == 1, call.keep == 0, call.is_in_place(), is_placeable(call)})
    add(1, fact);
  for (const Operand &operand : call.operands) {
    const Layout &layout = operand.layout;
    const auto step = static_cast<uintptr_t>(layout.distance() * layout.type.bytes());
    const int64_t field = layout.one_field().span();
    add(1, operand.is_empty());
    add(2, operand.location.type);
    add(1, (reinterpret_cast<uintptr_t>(operand.data) | step) % 16 == 0);
    add(1, layout.distance() < field);
    add(1, layout.distance() > field);
  }
  return path;
}

std::string describe(const Contest &contest) {
  const Subject &subject = contest.subject;
  const int64_t fields = fields_in_trial(contest.call, contest.task, contest.has_small_fields);
  return fmt::format("{} {} on {}, for {} {} in {} precision and {} memory", subject.name,
                     job_names.at(static_cast<size_t>(contest.task.job)),
                     fmt::join(subject.n, " x "), fields, fields == 1 ? "field" : "fields",
                     (subject.flags & FERRY_SINGLE) != 0 ? "single" : "double",
                     memtype_names.at(contest.call.input().location.type));
}

const char *name_of(const Contest &contest, int route) {
  if (route == host_route) return "the host";
  return route == composed_route ? "the backend's FFT and map" : contest.offered[route].name;
}

}  // namespace ferry::core
