// Loading the baseline that was built on the chosen backend's vendor layer.
#pragma once

#include <dlfcn.h>
#include <fmt/format.h>

#include <ferry/ferry.hpp>
#include <filesystem>

namespace ferry::bench {

// `folder` is relative to this program's. Null for a backend that is not built on a vendor layer.
template <class Function>
Function *load_from_baseline(const char *folder, const char *name) {
  const char *api = nullptr;
  check(ferry_device_api(&api));
  const std::filesystem::path file = std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                                     folder / (std::string(api) + ".so");
  if (!exists(file)) {
    fmt::print("No baseline: there is no {}.\n", file.string());
    return nullptr;
  }
  void *const module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (module == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function *>(dlsym(module, name));
}

}  // namespace ferry::bench
