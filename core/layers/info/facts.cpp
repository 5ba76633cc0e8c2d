#include "layers/info/facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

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

using Json = nlohmann::ordered_json;

Json as_object(const Item &item) {
  Json object = Json::object();
  if (!item.name.empty()) object["id"] = item.name;
  for (const auto &[key, value] : item.fields) object[key] = value;
  return object;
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
  Json all;
  for (const Section &section : facts) {
    Json items = Json::array();
    for (const Item &item : section.items) items.push_back(as_object(item));
    const bool is_object = section.items.size() == 1 && section.items[0].name.empty();
    all[section.name] = is_object ? items[0] : items;
  }
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ferry::info
