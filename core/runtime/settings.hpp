// The FERRY_ variables, and what the job's launcher says of this process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ferry/plugin.h"
#include "runtime/launcher.hpp"
#include "toolkit/placement.hpp"

namespace ferry::core {

struct Settings {
  std::string backend;
  std::vector<std::filesystem::path> plugin_path;
  std::optional<int32_t> device;
  int32_t threads = 0;  // 0 follows OpenMP
  std::string simd;     // empty takes the widest
  size_t pool_limit = 0;
  bool unified = false;
  bool verifies = true;
  toolkit::Placement placement = toolkit::Placement::automatic;
  std::string trace_path;  // with this process's rank filled in
  size_t trace_limit = 0;
  int32_t log_level = FERRY_LOG_WARN;
  Launch launch;
};

// An empty variable is unset. An unreadable one is an error that quotes it.
Settings read_settings();

// What ferry has made of each setting whose value may differ from its text, by name.
std::map<std::string_view, std::string> show_settings(const Settings &settings);

}  // namespace ferry::core
