#include "info/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "toolkit/json.hpp"

namespace ferry::info {
namespace {

template <class Named>
Named &find_or_add(std::vector<Named> &all, const std::string &name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  return found != all.end() ? *found : all.emplace_back(Named{name, {}});
}

// Control characters would act on the terminal.
std::string printable(const std::string &text) {
  const bool is_plain =
      std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 0x7F; });
  return is_plain ? text : fmt::format("{:?}", text);
}

void append_object(std::string &json, Item item) {
  if (!item.name.empty()) item.fields.insert(item.fields.begin(), {"id", item.name});
  const char *separator = "{";
  for (const auto &[key, value] : item.fields) {
    json += std::exchange(separator, ", ");
    toolkit::append_json_string(json, key);
    json += ": ";
    toolkit::append_json_string(json, value);
  }
  json += '}';
}

}  // namespace

void add(Facts &facts, const std::string &section, const std::string &item, const std::string &key,
         const std::string &value) {
  find_or_add(find_or_add(facts, section).items, item).fields.emplace_back(key, value);
}

std::string as_text(const Facts &facts) {
  std::string text;
  for (const Section &section : facts) {
    text += fmt::format("{}{}\n", section.name, section.items.empty() ? ": none" : "");
    for (const Item &item : section.items) {
      if (section.name == "settings") {
        text += fmt::format("  {:<19} {:<18} ({})\n", printable(item.name),
                            printable(item.fields[0].second), item.fields[1].second);
        continue;
      }
      if (!item.name.empty()) text += fmt::format("  {}\n", printable(item.name));
      for (const auto &[key, value] : item.fields) {
        if (!value.empty())
          text +=
              fmt::format("{}{}: {}\n", item.name.empty() ? "  " : "    ", key, printable(value));
      }
    }
  }
  return text;
}

std::string as_json(const Facts &facts) {
  std::string json;
  for (const Section &section : facts) {
    json += json.empty() ? "{\n  " : ",\n  ";
    toolkit::append_json_string(json, section.name);
    const bool is_object = section.items.size() == 1 && section.items[0].name.empty();
    json += is_object ? ": " : ": [";
    for (const Item &item : section.items) {
      if (!is_object) json += &item == section.items.data() ? "\n    " : ",\n    ";
      append_object(json, item);
    }
    if (!is_object) json += ']';
  }
  return json + "\n}\n";
}

}  // namespace ferry::info
