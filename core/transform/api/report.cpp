// ferry_report. It finds each route by making a small plan, as a caller's would be made.
#include <fmt/ranges.h>

#include "runtime/facts.hpp"
#include "runtime/runtime.hpp"
#include "transform/plans/plan.hpp"
#include "transform/plans/pointwise.hpp"
#include "transform/trials/verdicts.hpp"
#include "vtable/table.hpp"

namespace ferry::core {
namespace {

constexpr int64_t side = 8;
constexpr std::array<int32_t, 3> origin{};
constexpr int64_t first_cell = 0;

struct Options {
  int32_t flags;
  int64_t padded;  // the allocated length of a grid's first two axes
};

// What `describe` says of each route that the trials would choose from.
template <class Desc, class Describe = std::string (Operation::*)() const>
std::string route_for(const Desc &desc, const Describe &describe = &Operation::route) {
  std::vector<std::string> texts;
  Routes(checked(&desc), chosen_device())
      .for_each_rival([&](const char *name, const Operation &operation) {
        const std::string text = std::invoke(describe, operation);
        texts.push_back(name != nullptr ? fmt::format("{} ({})", text, name) : text);
      });
  return fmt::format("{}{}", texts.size() > 1 ? "the fastest in a trial of: " : "",
                     fmt::join(texts, ", "));
}

ferry_pw_desc plane_wave_desc(const Options &o) {
  return {sizeof(ferry_pw_desc), {side, side, side}, 1, origin.data(), FERRY_PW_COMPLEX, o.flags,
          {o.padded, o.padded}};
}

std::string fft_route(const Options &o) {
  return route_for(ferry_fft_desc{
      sizeof(ferry_fft_desc), 3, {side, side, side}, {}, {}, FERRY_FFT_COMPLEX, o.flags});
}

std::string map_route(const Options &o) {
  return route_for(ferry_map_desc{sizeof(ferry_map_desc), side, 1, &first_cell, nullptr, o.flags});
}

std::string plane_wave_route(const Options &o) {
  return route_for(plane_wave_desc(o));
}

std::string halves_route(const Options &o) {
  return route_for(ferry_plane_desc{sizeof(ferry_plane_desc),
                                    {side, side},
                                    1,
                                    origin.data(),
                                    FERRY_PW_COMPLEX,
                                    o.flags,
                                    {o.padded, o.padded}});
}

std::string partial_route(const Options &o) {
  return route_for(ferry_partial_desc{
      sizeof(ferry_partial_desc), side, 1, {side, 1, 1}, nullptr, FERRY_FFT_COMPLEX, o.flags});
}

std::string pointwise_route(const Options &o) {
  const uint64_t demands = toolkit::demands_of(plane_wave_desc(o));
  const ferry_pointwise_group *group = pointwise_group_for(0, demands);
  const bool is_own =
      runtime().has_devices ? side_of(group) == Side::device : group == runtime().table.pointwise;
  return is_own ? own_route : staged_route;
}

std::string operator_route(const Options &o) {
  return route_for(plane_wave_desc(o), [&](const Operation &operation) -> std::string {
    if (const ferry_operator_group *const group = operation.own_operators().group) {
      const std::string absent = absent_entries(*group);
      return operation.route() + (absent.empty() ? "" : ", and composed for " + absent);
    }
    const bool stays =
        operation.side() == Side::host || pointwise_side(plane_wave_desc(o)) == Side::device;
    return stays ? "composed" : "composed, with their arithmetic staged through the host";
  });
}

// The route in double precision, and then those that differ from it.
std::string describe(std::string (*route)(const Options &)) {
  const DeviceScope scope(chosen_device());
  const std::string usual = route({0, side});
  const std::string in_single = route({FERRY_SINGLE, side});
  const std::string padded = route({0, side + 1});
  return usual + (in_single != usual ? "; in single precision, " + in_single : "") +
         (padded != usual ? "; on padded grids, " + padded : "");
}

void add_routes(Facts &facts) {
  for (const auto &[name, route] : {std::pair{+"fft", &fft_route},
                                    {"map", map_route},
                                    {"plane_waves", plane_wave_route},
                                    {"halves", halves_route},
                                    {"partial", partial_route},
                                    {"pointwise", pointwise_route},
                                    {"operators", operator_route}}) {
    try {
      facts.push_back({"routes", "", name, describe(route)});
    } catch (const Error &error) {
      facts.push_back({"routes", "", name, std::string("unknown: ") + error.what()});
    }
  }
}

}  // namespace
}  // namespace ferry::core

ferry_status ferry_report(ferry_report_visitor visit, void *context) {
  using namespace ferry::core;
  return guarded(__func__, [&] {
    require(visit, "visit");
    Facts facts;
    if (try_runtime() != nullptr) add_routes(facts);
    add_verdicts(facts);
    add_node_facts(facts);
    for (const auto &[section, item, key, value] : facts) {
      visit(context, section.c_str(), item.c_str(), key.c_str(), value.c_str());
    }
  });
}
