// One plugin file, and the steps that vet it: load, then probe.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ferry/plugin.h"

namespace ferry::core {

class PluginFile {
 public:
  PluginFile(const ferry_services &services, std::filesystem::path path, std::string name,
             std::string variant);

  [[nodiscard]] const std::filesystem::path &path() const { return path_; }
  [[nodiscard]] const std::string &name() const { return name_; }
  [[nodiscard]] const std::string &variant() const { return variant_; }

  // Each runs once and then repeats its answer. A file that passes load is never unloaded.
  bool load();
  bool probe();

  // After probe. Gives the plugin's own table, or throws.
  const ferry_table *activate(const ferry_table *beneath);

  // After load.
  [[nodiscard]] const ferry_plugin &plugin() const { return plugin_; }

  // After probe.
  [[nodiscard]] int32_t priority() const { return priority_; }
  [[nodiscard]] bool saw_unusable_device() const { return saw_unusable_device_; }

  // Empty unless a step failed.
  [[nodiscard]] const std::string &rejection() const { return rejection_; }

  // What the plugin said of itself in probe and activate.
  [[nodiscard]] const std::vector<std::string> &notes() const { return notes_; }

  // The file stays a candidate: it may yet suit another stack.
  void note_failed_activation(const std::string &reason);

 private:
  enum class Step : uint8_t { not_run, passed, failed };

  void reject(const std::string &reason);

  const ferry_services *services_;
  std::filesystem::path path_;
  std::string name_;
  std::string variant_;
  ferry_plugin plugin_{};
  Step load_ = Step::not_run;
  Step probe_ = Step::not_run;
  bool saw_unusable_device_ = false;
  int32_t priority_ = 0;
  std::string rejection_;
  std::vector<std::string> notes_;
};

// Keeps a note with the plugin that this thread is probing or activating, if there is one.
void keep_plugin_note(const char *text);

// `extra`, then ferry/ beside the loaded core.
std::vector<std::filesystem::path> plugin_folders(std::vector<std::filesystem::path> extra);

// Opens none of them. The newest variant comes first, then the earliest folder.
std::vector<PluginFile> find_plugin_files(const ferry_services &services,
                                          const std::vector<std::filesystem::path> &folders);

// The file names of the libraries that the process has loaded.
std::vector<std::string> loaded_libraries();

}  // namespace ferry::core
