// Turning FERRY_BACKEND into an active table.
#pragma once

#include <string>

#include "ferry/plugin.h"
#include "vtable/plugin_file.hpp"

namespace ferry::core {

struct Backend {
  std::string name;
  const ferry_table *table;
  std::vector<std::filesystem::path> plugin_files;
};

// Takes the first stack of the request that is usable, and throws with every reason if none is.
// `files` were found in `folders`. With `warns`, it tells of a driver that is left unused.
Backend choose_backend(const ferry_services &services, const std::string &request,
                       const std::vector<std::filesystem::path> &folders,
                       std::vector<PluginFile> &files, bool warns);

}  // namespace ferry::core
