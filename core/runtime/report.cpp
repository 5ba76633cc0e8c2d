// ferry_report: what was found on this node, and what is set.
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "host/backend.hpp"
#include "runtime/backend_choice.hpp"
#include "runtime/error.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/entry.hpp"
#include "toolkit/variables.hpp"

namespace ferry::core {
namespace {

// Section, item, key and value.
using Facts = std::vector<std::array<std::string, 4>>;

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

// What the chosen backend does itself. The core composes the rest, or stages it through the host.
void add_capabilities(Facts &facts, const Stack &stack) {
  const auto add = [&](const char *key, const void *group, const char *fallback, uint64_t options) {
    std::string value = group != nullptr ? "own" : fallback;
    if (group != nullptr && (options & FERRY_TAKES_SINGLE) != 0) value += ", single precision";
    if (group != nullptr && (options & FERRY_TAKES_PADDING) != 0) value += ", padded grids";
    facts.push_back({"capabilities", "", key, value});
  };
  const ferry_table &table = *stack.table;
  const char *const staged = "staged through the host";
  const char *const composed = table.fft != nullptr ? "composed" : staged;
  add("fft", table.fft, staged, stack.options.fft & FERRY_TAKES_SINGLE);
  add("map", table.map, staged, stack.options.map & FERRY_TAKES_SINGLE);
  add("plane_waves", table.pw, composed, stack.options.pw);
  add("halves", table.halves, composed, stack.options.halves);
  add("pointwise", stack.pointwise, staged, stack.options.pointwise | FERRY_TAKES_PADDING);
  add("operators", stack.operators, table.pw != nullptr ? "composed" : composed, stack.options.pw);
}

// The CUDA, HIP and sim plugins share these. Each shows its route among its notes.
constexpr std::array<std::string_view, 4> gpu_settings{"FERRY_GPU_FFT", "FERRY_GPU_THREADS",
                                                       "FERRY_GPU_LINES", "FERRY_GPU_BANDS"};

// A variable named after a plugin is that plugin's.
void add_settings(Facts &facts, const Settings *settings, std::span<const PluginFile> files) {
  const std::vector<ShownSetting> known =
      show_settings(settings != nullptr ? *settings : Settings{});
  const auto add = [&](const std::string &name, std::string_view value, const char *source) {
    facts.push_back({"settings", name, "value", std::string(value)});
    facts.push_back({"settings", name, "source", source});
  };
  for (const ShownSetting &setting : known) {
    const std::string_view typed = toolkit::variable(setting.name);
    add(setting.name, settings == nullptr && !typed.empty() ? typed : setting.value,
        typed.empty() ? "default" : "environment");
  }
  for (char **entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    const std::string lower = toolkit::lower_case(name);
    if (!lower.starts_with("ferry_") || name.size() == text.size() ||
        std::ranges::count(known, name, &ShownSetting::name) != 0) {
      continue;
    }
    const bool is_plugins =
        name.starts_with("FERRY_") && std::ranges::any_of(files, [&](const PluginFile &file) {
          return lower.starts_with("ferry_" + file.name() + '_');
        });
    add(name, text.substr(name.size() + 1),
        is_plugins || std::ranges::count(gpu_settings, name) != 0 ? "environment, for a plugin"
                                                                  : "unknown: check the spelling");
  }
}

Facts gather_facts() {
  static std::mutex mutex;
  const Runtime *current = try_runtime();
  const std::lock_guard lock(mutex);
  Facts facts;
  if (current != nullptr) add_capabilities(facts, current->stack);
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
  return facts;
}

}  // namespace
}  // namespace ferry::core

ferry_status ferry_report(ferry_report_visitor visit, void *context) {
  using namespace ferry::core;
  return guarded(__func__, [&] {
    require(visit, "visit");
    for (const auto &[section, item, key, value] : gather_facts()) {
      visit(context, section.c_str(), item.c_str(), key.c_str(), value.c_str());
    }
  });
}
