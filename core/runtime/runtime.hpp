// The process's settings and table, fixed by the first call that needs them.
#pragma once

#include <atomic>
#include <string>

#include "ferry/plugin.h"
#include "runtime/settings.hpp"
#include "runtime/trace.hpp"
#include "vtable/plugin_file.hpp"

namespace ferry::core {

struct Runtime {
  Settings settings;
  std::string backend;
  std::vector<std::filesystem::path> plugin_files;
  Trace *trace;       // or null
  ferry_table table;  // the one in force
  ferry_table host;
  bool has_devices;        // of its own, with memory apart from the host's
  bool host_is_an_option;  // FERRY_BACKEND is auto, or lists the host
};

// What the backend was chosen from, even if none could start.
struct Discovery {
  Settings settings;
  std::vector<std::filesystem::path> folders;
  std::vector<PluginFile> files;
};

// Null before ferry has tried to start, or if the settings could not be read.
Discovery *discovery();

// Never destroyed, so that ferry works from other static destructors and makes no vendor call from
// its own.
extern std::atomic<const Runtime *> started;

const Runtime *start_runtime() noexcept;
[[noreturn]] void throw_startup_failure();

// Starts ferry if need be. Null if it failed to, now or before.
inline const Runtime *try_runtime() noexcept {
  const Runtime *current = started.load(std::memory_order_acquire);
  return current != nullptr ? current : start_runtime();
}

inline const Runtime &runtime() {
  const Runtime *current = try_runtime();
  if (current == nullptr) throw_startup_failure();
  return *current;
}

}  // namespace ferry::core
