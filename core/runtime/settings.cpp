#include "runtime/settings.hpp"

#include <limits>

#include "host/backend.hpp"
#include "runtime/log.hpp"
#include "toolkit/variables.hpp"

namespace ferry::core {
namespace {

using namespace toolkit;

constexpr int32_t most_threads = 4096;

std::string read_trace_path(int32_t rank) {
  std::string path(read_text("FERRY_TRACE"));
  if (!path.empty() && rank > 0 && path.find("%r") == std::string::npos) path += ".%r";
  for (size_t at = path.find("%r"); at != std::string::npos; at = path.find("%r", at)) {
    path.replace(at, 2, std::to_string(rank));
  }
  return path;
}

}  // namespace

Settings read_settings() {
  Settings settings;
  settings.launch = read_launch();
  settings.backend = read_text("FERRY_BACKEND");
  // An empty entry is skipped. It does not mean the working directory, as it would in PATH.
  for (const std::string &folder : split(read_text("FERRY_PLUGIN_PATH"), ':')) {
    if (!trim(folder).empty()) settings.plugin_path.emplace_back(trim(folder));
  }
  if (is_set("FERRY_DEVICE"))
    settings.device = read_integer("FERRY_DEVICE", 0, std::numeric_limits<int32_t>::max());
  settings.threads = read_integer("FERRY_THREADS", 1, most_threads);
  if (is_set("FERRY_SIMD"))
    settings.simd = host::instruction_sets[read_choice("FERRY_SIMD", host::instruction_sets)];
  settings.pool_limit = read_bytes("FERRY_POOL_LIMIT");
  settings.unified = read_switch("FERRY_UNIFIED");
  settings.verifies = read_switch("FERRY_VERIFY");
  settings.placement = read_placement();
  // libferry_mpi reads it for itself, but a bad value should stop every rank at once.
  if (is_set("FERRY_MPI_GPU_AWARE")) read_switch("FERRY_MPI_GPU_AWARE");
  settings.trace_path = read_trace_path(settings.launch.rank);
  settings.trace_limit = read_bytes("FERRY_TRACE_LIMIT");
  settings.log_level = static_cast<int32_t>(read_choice("FERRY_LOG", log_levels));
  return settings;
}

std::map<std::string_view, std::string> show_settings(const Settings &s) {
  const std::vector<std::string> folders(s.plugin_path.begin(), s.plugin_path.end());
  return {{"FERRY_PLUGIN_PATH", fmt::format("{}", fmt::join(folders, ":"))},
          {"FERRY_POOL_LIMIT", std::to_string(s.pool_limit)},
          {"FERRY_UNIFIED", s.unified ? "on" : "off"},
          {"FERRY_VERIFY", s.verifies ? "on" : "off"},
          {"FERRY_PLACEMENT", std::string(placements[static_cast<size_t>(s.placement)])},
          {"FERRY_TRACE", s.trace_path},
          {"FERRY_TRACE_LIMIT", std::to_string(s.trace_limit)}};
}

}  // namespace ferry::core
