// What ferry-info knows, and its two ways to show it.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace ferry::info {

struct Item {
  std::string name;  // empty for the only item of its section
  std::vector<std::pair<std::string, std::string>> fields;
};

struct Section {
  std::string name;
  std::vector<Item> items;
};

using Facts = std::vector<Section>;

void add(Facts &facts, const std::string &section, const std::string &item, const std::string &key,
         const std::string &value);

std::string as_text(const Facts &facts);

// A section with an unnamed item is an object. Any other is an array, whose objects have an "id".
std::string as_json(const Facts &facts);

}  // namespace ferry::info
