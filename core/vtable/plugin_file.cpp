#include "vtable/plugin_file.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <fstream>
#include <memory>
#include <set>
#include <utility>

#include "toolkit/text.hpp"
#include "vtable/invoke.hpp"

namespace ferry::core {
namespace {

namespace fs = std::filesystem;

struct CloseLibrary {
  void operator()(void *library) const { dlclose(library); }
};
using Library = std::unique_ptr<void, CloseLibrary>;

// Those of the plugin that this thread is probing or activating.
thread_local std::vector<std::string> *open_notes = nullptr;

template <class Step>
void take_notes(std::vector<std::string> &notes, const Step &step) {
  open_notes = &notes;
  const ferry_status status = step();
  open_notes = nullptr;
  check(status);
}

[[noreturn]] void unloadable(const fs::path &path, const std::string &reason) {
  fail(FERRY_UNAVAILABLE, "{} {}", path.native(), reason);
}

// dlopen maps a file's segments unchecked, so a half-copied one would end the process with SIGBUS.
// Anything that is not this machine's ELF is left for dlopen to describe.
bool is_truncated(const fs::path &path) {
  std::ifstream file(path, std::ios::binary);
  ElfW(Ehdr) header{};
  file.read(reinterpret_cast<char *>(&header), sizeof header);
  if (!file || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_phentsize != sizeof(ElfW(Phdr))) {
    return false;
  }
  const uintmax_t size = fs::file_size(path);
  file.seekg(static_cast<std::streamoff>(header.e_phoff));
  for (int i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment{};
    file.read(reinterpret_cast<char *>(&segment), sizeof segment);
    if (!file || segment.p_offset + segment.p_filesz > size) return true;
  }
  return false;
}

ferry_plugin open_plugin(const fs::path &path) {
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) unloadable(path, "is not a regular file");
  if (is_truncated(path)) unloadable(path, "is truncated; install it again");
  Library library(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (!library) unloadable(path, fmt::format("does not load ({})", dlerror()));
  const auto entry =
      reinterpret_cast<decltype(&ferry_plugin_entry)>(dlsym(library.get(), "ferry_plugin_entry"));
  if (entry == nullptr) unloadable(path, "does not export ferry_plugin_entry");
  const ferry_plugin *found = entry();
  if (found == nullptr) unloadable(path, "returns null from ferry_plugin_entry");
  if (found->abi_major != FERRY_PLUGIN_ABI_MAJOR) {
    unloadable(path, fmt::format("has plugin ABI {}, not {}; rebuild it against this ferry",
                                 found->abi_major, FERRY_PLUGIN_ABI_MAJOR));
  }
  if (found->struct_size != sizeof(ferry_plugin)) {
    unloadable(
        path, fmt::format("has a struct_size of {}; set it to sizeof(ferry_plugin), and rebuild it",
                          found->struct_size));
  }
  if (!found->probe || !found->activate) unloadable(path, "lacks probe or activate");
  std::ignore = library.release();
  return *found;
}

// The loader noted this as an absolute path, so it holds after a change of directory.
fs::path core_folder() {
  Dl_info info;
  void *library = nullptr;
  std::array<char, PATH_MAX> origin{};
  if (dladdr1(reinterpret_cast<void *>(&core_folder), &info, &library, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(library, RTLD_DI_ORIGIN, origin.data()) != 0) {
    fail(FERRY_FAILURE, "cannot tell which folder libferry was loaded from");
  }
  return origin.data();
}

}  // namespace

PluginFile::PluginFile(const ferry_services &services, fs::path path, std::string name,
                       std::string variant)
    : services_(&services),
      path_(std::move(path)),
      name_(std::move(name)),
      variant_(std::move(variant)) {}

void PluginFile::reject(const std::string &reason) {
  rejection_ = reason;
  services_->log(FERRY_LOG_INFO,
                 fmt::format("plugin {} rejected: {}", path_.filename().native(), reason).c_str());
}

void PluginFile::note_failed_activation(const std::string &reason) {
  saw_unusable_device_ = priority_ > 0;
  reject(reason);
}

bool PluginFile::load() {
  if (load_ == Step::not_run) {
    load_ = Step::failed;
    try {
      plugin_ = open_plugin(path_);
      load_ = Step::passed;
    } catch (const Error &error) {
      reject(error.what());
    }
  }
  return load_ == Step::passed;
}

bool PluginFile::probe() {
  if (load() && probe_ == Step::not_run) {
    probe_ = Step::failed;
    try {
      take_notes(notes_, [&] { return plugin_.probe(services_, &priority_); });
      probe_ = Step::passed;
    } catch (const Error &error) {
      saw_unusable_device_ = error.status() != FERRY_UNAVAILABLE;
      reject(error.what());
    }
  }
  return probe_ == Step::passed;
}

const ferry_table *PluginFile::activate(const ferry_table *beneath) {
  const ferry_table *table = nullptr;
  take_notes(notes_, [&] { return plugin_.activate(services_, beneath, &table); });
  return table;
}

void keep_plugin_note(const char *text) {
  if (open_notes != nullptr) open_notes->emplace_back(text);
}

std::vector<fs::path> plugin_folders(std::vector<fs::path> extra) {
  extra.push_back(core_folder() / "ferry");
  return extra;
}

std::vector<PluginFile> find_plugin_files(const ferry_services &services,
                                          const std::vector<fs::path> &folders) {
  constexpr std::string_view prefix = "ferry-";
  const auto comes_before = [](const PluginFile &a, const PluginFile &b) {
    if (a.name() != b.name()) return a.name() < b.name();
    return strverscmp(a.variant().c_str(), b.variant().c_str()) > 0;
  };
  std::vector<PluginFile> files;
  std::set<fs::path> seen;
  for (const fs::path &given : folders) {
    std::error_code unreadable;
    const fs::path folder = fs::canonical(given, unreadable);
    if (unreadable || !seen.insert(folder).second) continue;
    for (const fs::directory_entry &entry : fs::directory_iterator(folder, unreadable)) {
      const std::string stem = entry.path().stem();
      if (!stem.starts_with(prefix) || entry.path().extension() != ".so") continue;
      const std::string full = toolkit::lower_case(stem.substr(prefix.size()));
      const size_t dot = full.find('.');
      const std::string name = full.substr(0, dot);
      if (name.empty() || name == "host" || name == "auto") continue;
      PluginFile file(services, entry.path(), name,
                      dot == std::string::npos ? "" : full.substr(dot + 1));
      const auto place = std::ranges::upper_bound(files, file, comes_before);
      files.insert(place, std::move(file));
    }
  }
  return files;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info *info, size_t, void *list) {
        static_cast<std::vector<std::string> *>(list)->push_back(
            fs::path(info->dlpi_name).filename());
        return 0;
      },
      &names);
  return names;
}

}  // namespace ferry::core
