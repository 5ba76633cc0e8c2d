#include "runtime/table.hpp"

#include <fmt/ranges.h>

#include <forward_list>
#include <initializer_list>
#include <string_view>
#include <vector>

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

}  // namespace

const ferry_table *overlay(const ferry_table &beneath, const ferry_table *layer) {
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

}  // namespace ferry::core
