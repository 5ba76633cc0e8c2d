// What was found on this node, and what is set, for ferry_report.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace ferry::core {

// Section, item, key and value.
using Facts = std::vector<std::array<std::string, 4>>;

// It probes every plugin, and works even if no backend starts.
void add_node_facts(Facts &facts);

}  // namespace ferry::core
