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
  std::string path(variable("FERRY_TRACE"));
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
  if (const auto backend = variable("FERRY_BACKEND"); !backend.empty()) settings.backend = backend;
  // An empty entry is skipped. It does not mean the working directory, as it would in PATH.
  for (const std::string &folder : split(variable("FERRY_PLUGIN_PATH"), ':')) {
    if (!trim(folder).empty()) settings.plugin_path.emplace_back(trim(folder));
  }
  settings.device = read_integer("FERRY_DEVICE", 0, std::numeric_limits<int32_t>::max());
  settings.threads = read_integer("FERRY_THREADS", 1, most_threads).value_or(0);
  if (const auto simd = read_choice("FERRY_SIMD", host::instruction_sets)) {
    settings.simd = host::instruction_sets[*simd];
  }
  settings.pool_limit = read_bytes("FERRY_POOL_LIMIT").value_or(settings.pool_limit);
  settings.unified = read_switch("FERRY_UNIFIED").value_or(false);
  settings.verifies = read_switch("FERRY_VERIFY").value_or(true);
  settings.placement = read_placement();
  settings.mpi_gpu_aware = read_switch("FERRY_MPI_GPU_AWARE");
  settings.trace_path = read_trace_path(settings.launch.rank);
  settings.trace_limit = read_bytes("FERRY_TRACE_LIMIT").value_or(settings.trace_limit);
  if (const auto level = read_choice("FERRY_LOG", log_levels)) {
    settings.log_level = static_cast<int32_t>(*level);
  }
  return settings;
}

std::vector<ShownSetting> show_settings(const Settings &s) {
  const auto on_or_off = [](bool on) { return on ? "on" : "off"; };
  const std::vector<std::string> folders(s.plugin_path.begin(), s.plugin_path.end());
  return {{"FERRY_BACKEND", s.backend},
          {"FERRY_PLUGIN_PATH", fmt::format("{}", fmt::join(folders, ":"))},
          {"FERRY_DEVICE", s.device ? std::to_string(*s.device) : "automatic"},
          {"FERRY_THREADS", s.threads > 0 ? std::to_string(s.threads) : "automatic"},
          {"FERRY_SIMD", s.simd.empty() ? "widest" : s.simd},
          {"FERRY_POOL_LIMIT", std::to_string(s.pool_limit)},
          {"FERRY_UNIFIED", on_or_off(s.unified)},
          {"FERRY_VERIFY", on_or_off(s.verifies)},
          {"FERRY_PLACEMENT", std::string(placements[static_cast<size_t>(s.placement)])},
          {"FERRY_MPI_GPU_AWARE", s.mpi_gpu_aware ? on_or_off(*s.mpi_gpu_aware) : "what MPI says"},
          {"FERRY_TRACE", s.trace_path},
          {"FERRY_TRACE_LIMIT", std::to_string(s.trace_limit)},
          {"FERRY_LOG", std::string(log_levels[s.log_level])}};
}

}  // namespace ferry::core
