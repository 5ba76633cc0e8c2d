// Environment variables as people type them. An empty one is unset; an unreadable one throws with
// the value quoted.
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
#include "toolkit/text.hpp"

namespace ferry::toolkit {

inline std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return trim(value != nullptr ? value : "");
}

[[noreturn]] inline void refuse_variable(const char *name, const std::string &remedy) {
  throw Failure(FERRY_INVALID_ARGUMENT, fmt::format("{}={:?}: {}.", name, variable(name), remedy));
}

inline std::optional<int32_t> to_integer(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int32_t value = 0;
  const char *end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
  return value;
}

inline std::optional<int32_t> read_integer(const char *name, int32_t least, int32_t most) {
  if (variable(name).empty()) return std::nullopt;
  const std::optional<int32_t> value = to_integer(variable(name));
  if (!value || *value < least || *value > most) {
    refuse_variable(name, fmt::format("give a whole number from {} to {}", least, most));
  }
  return value;
}

inline std::optional<size_t> read_choice(const char *name,
                                         std::span<const std::string_view> choices) {
  if (variable(name).empty()) return std::nullopt;
  const std::string word = lower_case(variable(name));
  const auto found = std::ranges::find(choices, word == "warning" ? "warn" : word);
  if (found == choices.end()) {
    refuse_variable(name, fmt::format("choose one of {}", fmt::join(choices, ", ")));
  }
  return found - choices.begin();
}

inline std::optional<bool> read_switch(const char *name) {
  static constexpr std::array<std::string_view, 8> words{"off", "on",  "0",     "1",
                                                         "no",  "yes", "false", "true"};
  const std::optional<size_t> choice = read_choice(name, words);
  return choice ? std::optional(*choice % 2 == 1) : std::nullopt;
}

// What a table of 32-bit indices can reach. A test may lower it, to take the route of larger plans.
inline int64_t most_indexed_cells() {
  return read_integer("FERRY_TEST_MOST_CELLS", 1, INT32_MAX).value_or(INT32_MAX);
}

// Every unit is a power of 1024, however it is spelt, as in Slurm.
inline std::optional<size_t> read_bytes(const char *name) {
  const std::string_view text = variable(name);
  if (text.empty()) return std::nullopt;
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
    refuse_variable(name, "give a size such as 2G, 512MiB or 1048576");
  }
  return static_cast<size_t>(value);
}

}  // namespace ferry::toolkit
