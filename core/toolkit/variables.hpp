// Settings as people type them. An empty one is unset, and has its default. An unreadable one
// throws with the value quoted.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <span>

#include "toolkit/entry.hpp"
#include "toolkit/settings.hpp"
#include "toolkit/text.hpp"

namespace ferry::toolkit {

// Gives a variable's value, or null. A plugin's plans pass the service `setting`.
using Lookup = const char *(*)(const char *name);

inline const char *in_environment(const char *name) {
  return std::getenv(name);
}

inline std::string_view variable(const char *name, Lookup look_up = in_environment) {
  const char *value = look_up(name);
  return trim(value != nullptr ? value : "");
}

inline bool is_set(const Setting &setting) {
  return !variable(setting.name).empty();
}

inline std::string_view read_text(const Setting &setting, Lookup look_up = in_environment) {
  const std::string_view typed = variable(setting.name, look_up);
  return typed.empty() ? setting.usual : typed;
}

[[noreturn]] inline void refuse_setting(const Setting &setting, std::string_view typed,
                                        const std::string &remedy) {
  throw Failure(FERRY_INVALID_ARGUMENT, fmt::format("{}={:?}: {}.", setting.name, typed, remedy));
}

inline std::optional<int32_t> to_integer(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int32_t value = 0;
  const char *end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
  return value;
}

// A default that is no number gives 0.
inline int32_t read_integer(const Setting &setting, int32_t least, int32_t most,
                            Lookup look_up = in_environment) {
  const std::string_view typed = variable(setting.name, look_up);
  if (typed.empty()) return to_integer(setting.usual).value_or(0);
  const std::optional<int32_t> value = to_integer(typed);
  if (value && *value >= least && *value <= most) return *value;
  refuse_setting(setting, typed, fmt::format("give a whole number from {} to {}", least, most));
}

// Where the default is none of the choices, ask is_set first.
inline size_t read_choice(const Setting &setting, std::span<const std::string_view> choices,
                          Lookup look_up = in_environment) {
  const std::string_view text = read_text(setting, look_up);
  const std::string word = lower_case(text);
  const auto found = std::ranges::find(choices, word == "warning" ? "warn" : word);
  if (found != choices.end()) return found - choices.begin();
  refuse_setting(setting, text, fmt::format("choose one of {}", fmt::join(choices, ", ")));
}

inline bool read_switch(const Setting &setting) {
  static constexpr std::array<std::string_view, 8> words{"off", "on",  "0",     "1",
                                                         "no",  "yes", "false", "true"};
  return read_choice(setting, words) % 2 == 1;
}

// What a table of 32-bit indices can reach. A test may lower it, to take the route of larger plans.
inline int64_t most_indexed_cells() {
  return read_integer("FERRY_TEST_MOST_CELLS", 1, INT32_MAX);
}

// Every unit is a power of 1024, however it is spelt, as in Slurm.
inline size_t read_bytes(const Setting &setting) {
  const std::string_view text = read_text(setting);
  double value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  std::string unit = lower_case(trim(text.substr(result.ptr - text.data())));
  const size_t prefix = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
  if (prefix != std::string::npos) {
    value = std::ldexp(value, 10 * static_cast<int>(prefix + 1));
    unit.erase(0, unit.substr(1) == "ib" || unit.substr(1) == "i" ? 2 : 1);
  }
  const bool in_range = value >= 0 && value < 0x1p63;
  if (result.ec != std::errc{} || !in_range || (!unit.empty() && unit != "b")) {
    refuse_setting(setting, text, "give a size such as 2G, 512MiB or 1048576");
  }
  return static_cast<size_t>(value);
}

}  // namespace ferry::toolkit
