#include "runtime/facts.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "host/backend.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/fork.hpp"
#include "toolkit/variables.hpp"

namespace ferry::core {
namespace {

void add_plugin(Facts &facts, PluginFile &file, const Runtime *current) {
  const auto add = [&](const char *key, const std::string &value) {
    facts.push_back({"plugins", file.path(), key, value});
  };
  const bool usable = file.probe();
  const bool active =
      current != nullptr && std::ranges::count(current->plugin_files, file.path()) != 0;
  add("name", file.name());
  add("variant", file.variant());
  if (active) {
    add("state", "active");
    add("reason", "chosen by FERRY_BACKEND=" + current->settings.backend);
  } else if (!usable || !file.rejection().empty()) {
    add("state", "rejected");
    add("reason", file.rejection());
  } else {
    add("state", "usable");
    add("reason", file.priority() > 0 ? "not chosen" : "not chosen; it runs only when named");
  }
  add("notes", fmt::format("{}", fmt::join(file.notes(), "; ")));
}

// A variable named after a plugin is that plugin's.
void add_settings(Facts &facts, const Settings *settings, std::span<const PluginFile> files) {
  std::map<std::string_view, std::string> understood;
  if (settings != nullptr) understood = show_settings(*settings);
  const auto add = [&](const std::string &name, std::string_view value, const char *source) {
    facts.push_back({"settings", name, "value", std::string(value)});
    facts.push_back({"settings", name, "source", source});
  };
  for (const toolkit::SettingRow &row : toolkit::setting_rows) {
    const std::string_view typed = toolkit::variable(row.name);
    if (typed.empty() && row.is_for_tests) continue;
    understood.try_emplace(row.name, typed.empty() ? row.usual : typed);
    add(row.name, understood[row.name], typed.empty() ? "default" : "environment");
  }
  for (char **entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    const std::string lower = toolkit::lower_case(name);
    if (!lower.starts_with("ferry_") || name.size() == text.size() ||
        std::ranges::count(toolkit::setting_rows, name, &toolkit::SettingRow::name) != 0) {
      continue;
    }
    const bool is_plugins =
        name.starts_with("FERRY_") && std::ranges::any_of(files, [&](const PluginFile &file) {
          return lower.starts_with("ferry_" + file.name() + '_');
        });
    add(name, text.substr(name.size() + 1),
        is_plugins ? "environment, for a plugin" : "unknown: check the spelling");
  }
}

}  // namespace

void add_node_facts(Facts &facts) {
  static constinit toolkit::RenewedInChild<std::mutex> mutex;
  const Runtime *current = try_runtime();
  const std::lock_guard lock(mutex.get());
  // Null if the settings could not be read, in which case nothing was looked for.
  Discovery *found = discovery();
  if (found != nullptr) {
    facts.push_back({"host", "", "instruction_set", std::string(host::instruction_set())});
    facts.push_back({"host", "", "threads", std::to_string(host::most_threads())});
    for (const std::filesystem::path &folder : found->folders) {
      std::error_code unreadable;
      facts.push_back(
          {"folders", folder, "state", is_directory(folder, unreadable) ? "searched" : "missing"});
    }
    for (PluginFile &file : found->files) add_plugin(facts, file, current);
  }
  add_settings(
      facts, found != nullptr ? &found->settings : nullptr,
      found != nullptr ? std::span<const PluginFile>(found->files) : std::span<const PluginFile>());
}

}  // namespace ferry::core
