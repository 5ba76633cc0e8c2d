#include "vtable/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <forward_list>
#include <string_view>
#include <vector>

#include "host/backend.hpp"
#include "vtable/invoke.hpp"

namespace ferry::core {
namespace {

struct Entry {
  template <class Pointer>
  Entry(std::string_view entry_name, Pointer pointer)
      : name(entry_name), present(pointer != nullptr) {}
  std::string_view name;
  bool present;
};
using Entries = std::vector<Entry>;

Entries entries(const ferry_allocation_group &g) {
  return {{"allocate", g.allocate}, {"release", g.release}};
}
Entries entries(const ferry_memory_group &g) {
  return {{"locate", g.locate}, {"copy", g.copy}, {"fill", g.fill}};
}
Entries entries(const ferry_device_group &g) {
  return {{"count", g.count},   {"current", g.current},   {"in_use", g.in_use},
          {"select", g.select}, {"describe", g.describe}, {"synchronize", g.synchronize}};
}
Entries entries(const ferry_stream_group &g) {
  return {{"api", g.api},
          {"create", g.create},
          {"wrap", g.wrap},
          {"handle", g.handle},
          {"synchronize", g.synchronize},
          {"wait", g.wait},
          {"destroy", g.destroy},
          {"event_create", g.event_create},
          {"event_record", g.event_record},
          {"event_query", g.event_query},
          {"event_synchronize", g.event_synchronize},
          {"event_destroy", g.event_destroy}};
}
Entries entries(const ferry_range_group &g) {
  return {{"push", g.push}, {"pop", g.pop}};
}
Entries entries(const ferry_map_group &g) {
  return {
      {"create", g.create}, {"gather", g.gather}, {"scatter", g.scatter}, {"destroy", g.destroy}};
}
Entries entries(const ferry_halves_group &g) {
  return {{"create_planes", g.create_planes},
          {"create_sticks", g.create_sticks},
          {"forward", g.forward},
          {"backward", g.backward},
          {"destroy", g.destroy}};
}
Entries entries(const ferry_operator_group &g) {
  return {{"apply", g.apply}, {"add_density", g.add_density}, {"convolve", g.convolve}};
}
Entries entries(const ferry_pointwise_group &g) {
  return {{"run", g.run}};
}
// The fft, pw and partial groups.
template <class Group>
Entries entries(const Group &g) {
  return {{"create", g.create},
          {"forward", g.forward},
          {"backward", g.backward},
          {"destroy", g.destroy}};
}

template <class Group>
std::string absent_from(const Group &group) {
  std::vector<std::string_view> missing;
  for (const Entry &entry : entries(group)) {
    if (!entry.present) missing.push_back(entry.name);
  }
  return fmt::format("{}", fmt::join(missing, ", "));
}

template <class Group>
void check_complete(const Group &group, std::string_view name) {
  if (group.struct_size != sizeof group) {
    fail(FERRY_UNAVAILABLE, "its {} group's struct_size is {}; set it to its sizeof, {}", name,
         group.struct_size, sizeof group);
  }
  // The core composes an operator whose entry is null.
  if constexpr (!requires { group.apply; }) {
    if (const std::string absent = absent_from(group); !absent.empty())
      fail(FERRY_UNAVAILABLE, "its {} group lacks {}; a group must be complete or absent", name,
           absent);
  }
}

// Calls visit(slot, name) for each group of the table.
template <class Visit>
void for_each_slot(const Visit &visit) {
  visit(&ferry_table::allocation, "allocation");
  visit(&ferry_table::memory, "memory");
  visit(&ferry_table::devices, "device");
  visit(&ferry_table::streams, "stream");
  visit(&ferry_table::ranges, "range");
  visit(&ferry_table::fft, "fft");
  visit(&ferry_table::map, "map");
  visit(&ferry_table::pw, "pw");
  visit(&ferry_table::halves, "halves");
  visit(&ferry_table::operators, "operator");
  visit(&ferry_table::pointwise, "pointwise");
  visit(&ferry_table::partial, "partial");
  visit(&ferry_table::plane_operators, "plane operator");
}

// A table in force mixes the groups of several plugins, and each answers for its own.
struct Owner {
  const void *group;
  decltype(ferry_table::takes) takes;    // or null
  decltype(ferry_table::routes) routes;  // or null
  const void *wrapped;                   // the operators that these wrap, or null
};

// It grows only while ferry starts. The newest entry comes first, since a stack may be tried again.
constinit std::forward_list<Owner> *owners = nullptr;

uint64_t ask_owner(const void *group, void *plan) {
  for (const Owner &owner : *owners) {
    if (owner.group != group) continue;
    const uint64_t taken =
        owner.takes != nullptr ? owner.takes(group, plan) : uint64_t{FERRY_TAKES_DOUBLE};
    return owner.wrapped != nullptr ? taken & ask_owner(owner.wrapped, plan) : taken;
  }
  return group != nullptr ? host::table().takes(group, plan) : 0;
}

const ferry_route *routes_of_owner(const void *group, int32_t *count) {
  const auto owner = std::ranges::find(*owners, group, &Owner::group);
  return owner != owners->end() && owner->routes != nullptr ? owner->routes(group, count) : nullptr;
}

// A layer may copy a whole table, and change some of it. What it has copied of these members
// says nothing, since they would not suit the groups that it has changed.
ferry_table without_copies(const ferry_table &beneath, ferry_table layer) {
  const ferry_table &host = host::table();
  if (layer.operators == beneath.operators || layer.operators == host.operators)
    layer.operators = nullptr;
  if (layer.plane_operators == beneath.plane_operators ||
      layer.plane_operators == host.plane_operators)
    layer.plane_operators = nullptr;
  if (layer.routes == beneath.routes) layer.routes = nullptr;
  if (layer.pointwise == beneath.pointwise) layer.pointwise = nullptr;
  if (layer.partial == beneath.partial) layer.partial = nullptr;
  if (layer.takes == beneath.takes || layer.takes == host.takes) layer.takes = nullptr;
  return layer;
}

// The table beneath, less what would not work with the layer's groups.
ferry_table still_visible(const ferry_table &beneath, const ferry_table &layer) {
  const auto replaces = [&](auto slot) {
    return layer.*slot != nullptr && layer.*slot != beneath.*slot;
  };
  ferry_table table = beneath;
  if (replaces(&ferry_table::devices)) {
    table.fft = nullptr;
    table.map = nullptr;
    table.pointwise = nullptr;
  }
  if (replaces(&ferry_table::devices) || replaces(&ferry_table::fft)) {
    table.pw = nullptr;
    table.halves = nullptr;
    table.partial = nullptr;
  }
  if (replaces(&ferry_table::map)) table.partial = nullptr;
  if ((layer.pw != nullptr ? layer.pw : table.pw) != beneath.pw) table.operators = nullptr;
  if ((layer.halves != nullptr ? layer.halves : table.halves) != beneath.halves)
    table.plane_operators = nullptr;
  return table;
}

}  // namespace

const ferry_table &overlay(const ferry_table &beneath, const ferry_table *layer) {
  if (layer == nullptr) fail(FERRY_UNAVAILABLE, "its activate gave no table");
  if (layer->struct_size != sizeof(ferry_table)) {
    fail(FERRY_UNAVAILABLE, "its table's struct_size is {}; set it to sizeof(ferry_table)",
         layer->struct_size);
  }
  if (layer->devices != nullptr &&
      (layer->allocation == nullptr || layer->memory == nullptr || layer->streams == nullptr)) {
    fail(FERRY_UNAVAILABLE, "its device group needs allocation, memory and stream groups too");
  }
  const ferry_table own = without_copies(beneath, *layer);
  ferry_table table = still_visible(beneath, own);
  const ferry_table visible = table;
  if (own.operators != nullptr && visible.operators == nullptr &&
      (own.pw == nullptr || own.pw == beneath.pw)) {
    fail(FERRY_UNAVAILABLE, "its operator group needs a pw group, or operators beneath to wrap");
  }
  if (own.plane_operators != nullptr && visible.plane_operators == nullptr &&
      (own.halves == nullptr || own.halves == beneath.halves)) {
    fail(FERRY_UNAVAILABLE,
         "its plane operator group needs a halves group, or plane operators beneath to wrap");
  }
  if (owners == nullptr) owners = new std::forward_list<Owner>;
  for_each_slot([&](auto slot, std::string_view name) {
    if (own.*slot == nullptr) return;
    check_complete(*(own.*slot), name);
    table.*slot = own.*slot;
    const void *const group = own.*slot;
    if (group == beneath.*slot || group == host::table().*slot) return;
    const bool may_wrap = group == own.operators || group == own.plane_operators;
    owners->push_front({group, own.takes, own.routes, may_wrap ? visible.*slot : nullptr});
  });
  table.takes = ask_owner;
  table.routes = routes_of_owner;
  if (table.devices != beneath.devices)
    table.resets = layer->resets != beneath.resets ? layer->resets : nullptr;
  static constinit std::forward_list<ferry_table> *kept = nullptr;
  if (kept == nullptr) kept = new std::forward_list<ferry_table>;
  return kept->emplace_front(table);
}

std::string absent_entries(const ferry_operator_group &group) {
  return absent_from(group);
}

std::span<const ferry_route> routes_of(const ferry_table &table, const void *group) {
  static constexpr ferry_route only{.name = "the backend", .is_named = 0};
  int32_t count = 0;
  const ferry_route *const list = table.routes != nullptr ? table.routes(group, &count) : nullptr;
  if (list == nullptr || count < 1) return {&only, 1};
  return {list, static_cast<size_t>(std::min(count, FERRY_MOST_ROUTES))};
}

}  // namespace ferry::core
