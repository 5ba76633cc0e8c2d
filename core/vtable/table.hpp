// Laying a plugin's groups over those beneath.
#pragma once

#include <span>
#include <string>

#include "ferry/plugin.h"

namespace ferry::core {

// The table that is in force once `layer` lies on `beneath`. It lasts as long as the process,
// because the next layer may keep it. Throws if the layer breaks a rule of plugin.h.
const ferry_table &overlay(const ferry_table &beneath, const ferry_table *layer);

// Whether the table has this group, and it takes all of `demands`, which are FERRY_TAKES_
// constants.
inline bool takes(const ferry_table &table, const void *group, uint64_t demands,
                  void *plan = nullptr) {
  return group != nullptr && (table.takes(group, plan) & demands) == demands;
}

// The names of the entries that are null, in a group that may have such.
std::string absent_entries(const ferry_operator_group &group);

// The routes that a group offers, of which there is at least one.
std::span<const ferry_route> routes_of(const ferry_table &table, const void *group);

}  // namespace ferry::core
