#include "runtime/table.hpp"

#include <fmt/ranges.h>

#include <forward_list>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "host/backend.hpp"
#include "runtime/error.hpp"
#include "toolkit/abi.hpp"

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
  return {{"takes", g.takes},
          {"apply", g.apply},
          {"add_density", g.add_density},
          {"convolve", g.convolve}};
}
Entries entries(const ferry_pointwise_group &g) {
  return {{"run", g.run}};
}
// The FFT and plane-wave groups.
template <class Group>
Entries entries(const Group &g) {
  return {{"create", g.create},
          {"forward", g.forward},
          {"backward", g.backward},
          {"destroy", g.destroy}};
}

template <class Group>
void replace(const Group *&slot, const Group *group, std::string_view name) {
  if (group == nullptr) return;
  std::vector<std::string_view> missing;
  for (const Entry &entry : entries(toolkit::known_part(group))) {
    if (!entry.present) missing.push_back(entry.name);
  }
  if (!missing.empty()) {
    fail(FERRY_UNAVAILABLE, "its {} group lacks {}; a group must be complete or absent", name,
         fmt::join(missing, ", "));
  }
  slot = group;
}

const ferry_table *overlay_table(const ferry_table &beneath, const ferry_table *layer) {
  if (layer == nullptr) fail(FERRY_UNAVAILABLE, "its activate gave no table");
  if (layer->struct_size < sizeof(size_t) || layer->struct_size % sizeof(void *) != 0) {
    fail(FERRY_UNAVAILABLE, "its table's struct_size is {}; set it to sizeof(ferry_table)",
         layer->struct_size);
  }
  const ferry_table top = toolkit::known_part(layer);
  ferry_table table = beneath;
  if (top.devices != nullptr) {
    if (top.allocation == nullptr || top.memory == nullptr || top.streams == nullptr) {
      fail(FERRY_UNAVAILABLE, "its device group needs allocation, memory and stream groups too");
    }
    table.fft = nullptr;
    table.map = nullptr;
  }
  if (top.devices != nullptr || top.fft != nullptr) {
    table.pw = nullptr;
    table.halves = nullptr;
  }
  replace(table.allocation, top.allocation, "allocation");
  replace(table.memory, top.memory, "memory");
  replace(table.devices, top.devices, "device");
  replace(table.streams, top.streams, "stream");
  replace(table.ranges, top.ranges, "range");
  replace(table.fft, top.fft, "fft");
  replace(table.map, top.map, "map");
  replace(table.pw, top.pw, "pw");
  replace(table.halves, top.halves, "halves");

  static auto &kept = *new std::forward_list<ferry_table>;
  return &kept.emplace_front(table);
}

}  // namespace

const Stack &host_stack() {
  static const Stack stack = [] {
    const ferry_capabilities &host = host::capabilities();
    const uint64_t all = host.options;
    return Stack{&host::table(),
                 host.operators,
                 host.pointwise,
                 {all, all, all, all, all},
                 &host::partial_group()};
  }();
  return stack;
}

// A group that a layer passes on from beneath keeps what its own plugin declared.
Stack overlay(const Stack &beneath, const ferry_table *layer, const ferry_capabilities *declared) {
  const ferry_capabilities own =
      declared != nullptr ? toolkit::known_part(declared) : ferry_capabilities{};
  Stack stack = beneath;
  stack.table = overlay_table(*beneath.table, layer);
  const auto is_new = [&](auto slot) { return stack.table->*slot != beneath.table->*slot; };
  if (is_new(&ferry_table::fft)) stack.options.fft = own.options;
  if (is_new(&ferry_table::map)) stack.options.map = own.options;
  if (is_new(&ferry_table::fft) || is_new(&ferry_table::map)) stack.partial = nullptr;
  if (is_new(&ferry_table::halves)) stack.options.halves = own.options;
  if (is_new(&ferry_table::pw)) {
    stack.options.pw = own.options;
    stack.operators = nullptr;
  }
  if (own.operators != nullptr && toolkit::known_part(layer).pw == nullptr) {
    fail(FERRY_UNAVAILABLE, "its operator group needs a pw group too");
  }
  replace(stack.operators, own.operators, "operator");
  if (is_new(&ferry_table::devices)) stack.pointwise = nullptr;
  if (own.pointwise != nullptr) stack.options.pointwise = own.options;
  replace(stack.pointwise, own.pointwise, "pointwise");
  return stack;
}

}  // namespace ferry::core
