// The FERRY_ variables, and what the job's launcher says of this process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ferry/plugin.h"
#include "runtime/launcher.hpp"
#include "toolkit/placement.hpp"

namespace ferry::core {

struct Settings {
  std::string backend = "auto";
  std::vector<std::filesystem::path> plugin_path;
  std::optional<int32_t> device;
  int32_t threads = 0;  // 0 follows OpenMP
  std::string simd;     // empty takes the widest
  size_t pool_limit = size_t{4} << 30;
  bool unified = false;
  bool verifies = true;
  toolkit::Placement placement = toolkit::Placement::automatic;
  std::optional<bool> mpi_gpu_aware;  // only shown: libferry_mpi reads it for itself
  std::string trace_path;             // with this process's rank filled in
  size_t trace_limit = size_t{1} << 30;
  int32_t log_level = FERRY_LOG_WARN;
  Launch launch;
};

// An empty variable is unset. An unreadable one is an error that quotes it.
Settings read_settings();

struct ShownSetting {
  const char *name;
  std::string value;
};

std::vector<ShownSetting> show_settings(const Settings &settings);

}  // namespace ferry::core
