// Turning FERRY_BACKEND into an active table.
#pragma once

#include <string>

#include "ferry/plugin.h"
#include "runtime/plugin_file.hpp"
#include "runtime/settings.hpp"
#include "runtime/table.hpp"

namespace ferry::core {

struct Backend {
  std::string name;
  Stack stack;
  std::vector<std::filesystem::path> plugin_files;
};

// What the choice was made from.
struct Discovery {
  Settings settings;
  std::vector<std::filesystem::path> folders;
  std::vector<PluginFile> files;
};

// Null before choose_backend has run.
Discovery *discovery();

// Throws with every reason if no stack in the request is usable.
Backend choose_backend(const Settings &settings);

}  // namespace ferry::core
