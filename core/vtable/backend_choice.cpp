#include "vtable/backend_choice.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <vector>

#include "vtable/invoke.hpp"
#include "vtable/request.hpp"
#include "vtable/table.hpp"

namespace ferry::core {
namespace {

// ferry's own plugins are valid names even where their files are not installed. The device node
// shows that a driver is present when the plugin cannot be asked, because it does not load.
struct OwnPlugin {
  std::string_view name;
  const char *device_node;
};
constexpr std::array<OwnPlugin, 5> own_plugins{{{"cuda", "/dev/nvidiactl"},
                                                {"hip", "/dev/kfd"},
                                                {"sim", nullptr},
                                                {"opencl", nullptr},
                                                {"openacc", nullptr}}};

// Those with no device node run only when named, so auto does not open them: to probe OpenCL is to
// load and start every OpenCL driver on the node.
bool is_named_only(std::string_view name) {
  return std::ranges::any_of(own_plugins, [&](const OwnPlugin &own) {
    return own.name == name && own.device_node == nullptr;
  });
}

class Chooser {
 public:
  Chooser(const ferry_services &services, const std::vector<std::filesystem::path> &folders,
          std::vector<PluginFile> &files, bool warns)
      : services_(services),
        folders_(folders),
        files_(files),
        preloaded_(loaded_libraries()),
        warns_(warns) {}

  Backend choose(const std::vector<StackRequest> &stacks) {
    for (const StackRequest &stack : stacks) {
      for (const LayerRequest &layer : stack) check_known(layer.name);
    }
    std::vector<std::string> reasons;
    for (const StackRequest &stack : stacks) {
      Backend backend{.name = "host", .table = services_.host, .plugin_files = {}};
      const auto failed = std::ranges::find_if_not(stack, [&](const LayerRequest &layer) {
        return layer.name == "auto" ? add_best(backend) : add(layer, backend);
      });
      if (failed == stack.end()) return backend;
      const bool alone = stacks.size() == 1 && stack.size() == 1;
      reasons.push_back((alone ? "" : failed->name + ": ") + why_not(*failed));
      log(FERRY_LOG_INFO, "{} is not usable: {}", failed->name, why_not(*failed));
    }
    fail(FERRY_UNAVAILABLE, "{}. Usable here: {}.", fmt::join(reasons, "; "),
         fmt::join(usable_names(), ", "));
  }

 private:
  template <class... Args>
  void log(int32_t level, fmt::format_string<Args...> format, Args &&...args) const {
    services_.log(level, fmt::format(format, std::forward<Args>(args)...).c_str());
  }

  [[nodiscard]] std::set<std::string> file_names() const {
    std::set<std::string> names;
    for (const PluginFile &file : files_) names.insert(file.name());
    return names;
  }

  void check_known(const std::string &name) const {
    std::set<std::string> known = file_names();
    known.insert({"auto", "host"});
    for (const OwnPlugin &own : own_plugins) known.emplace(own.name);
    if (!known.contains(name)) {
      refuse("{:?} is no backend. Choose from {}, or add its folder to FERRY_PLUGIN_PATH.", name,
             fmt::join(known, ", "));
    }
  }

  std::vector<PluginFile *> files_of(const LayerRequest &layer) {
    std::vector<PluginFile *> files;
    for (PluginFile &file : files_) {
      const bool variant_fits = layer.variant.empty() || layer.variant == file.variant();
      if (file.name() == layer.name && variant_fits) files.push_back(&file);
    }
    return files;
  }

  // The loader shows a library under the name it was opened by, which may go on past its soname.
  [[nodiscard]] bool is_preloaded(const char *soname) const {
    return soname != nullptr && std::ranges::any_of(preloaded_, [&](const std::string &library) {
             return (library + '.').starts_with(std::string(soname) + '.');
           });
  }

  // The preferred variant that passes its probe, or null.
  PluginFile *best_variant(const LayerRequest &layer) {
    std::vector<PluginFile *> files = files_of(layer);
    std::ranges::stable_partition(files, [&](PluginFile *file) {
      return file->load() && is_preloaded(file->plugin().runtime_library);
    });
    const auto usable = std::ranges::find_if(files, &PluginFile::probe);
    return usable == files.end() ? nullptr : *usable;
  }

  bool activate(PluginFile &file, Backend &backend) const {
    try {
      backend.table = &overlay(*backend.table, file.activate(backend.table));
      backend.name = backend.plugin_files.empty() ? file.name() : backend.name + '+' + file.name();
      backend.plugin_files.push_back(file.path());
      log(FERRY_LOG_INFO, "plugin {} is active", file.path().native());
      return true;
    } catch (const Error &error) {
      file.note_failed_activation(error.what());
      return false;
    }
  }

  bool add(const LayerRequest &layer, Backend &backend) {
    // In auto+name, auto may have taken that very plugin.
    if (layer.name == "host" || layer.name == backend.name) return true;
    PluginFile *file = best_variant(layer);
    return file != nullptr && activate(*file, backend);
  }

  // Leaves the host in place if no plugin both wants to be chosen and starts.
  bool add_best(Backend &backend) {
    std::vector<PluginFile *> candidates;
    for (const std::string &name : file_names()) {
      if (is_named_only(name)) continue;
      PluginFile *file = best_variant({.name = name, .variant = {}});
      if (file != nullptr && file->priority() > 0) candidates.push_back(file);
    }
    std::ranges::stable_sort(candidates, std::greater{}, &PluginFile::priority);
    const bool found =
        std::ranges::any_of(candidates, [&](PluginFile *file) { return activate(*file, backend); });
    if (!found && warns_) warn_of_idle_devices();
    return true;
  }

  void warn_of_idle_devices() {
    std::set<std::string> idle;
    for (const PluginFile &file : files_) {
      if (file.saw_unusable_device()) idle.insert(file.name());
    }
    for (const OwnPlugin &own : own_plugins) {
      const LayerRequest layer{.name = std::string(own.name), .variant = {}};
      if (own.device_node != nullptr && access(own.device_node, F_OK) == 0 &&
          std::ranges::none_of(files_of(layer), &PluginFile::load)) {
        idle.insert(layer.name);
      }
    }
    for (const std::string &name : idle) {
      log(FERRY_LOG_WARN,
          "running on the host, because {} is unusable although its driver is present: {}. Set "
          "FERRY_BACKEND=host if that is intended.",
          name, why_not({.name = name, .variant = {}}));
    }
  }

  std::string why_not(const LayerRequest &layer) {
    std::vector<std::string> reasons;
    for (const PluginFile *file : files_of(layer)) {
      if (file->rejection().empty()) continue;
      const std::string label = file->variant().empty() ? "" : "variant " + file->variant() + ": ";
      reasons.push_back(label + file->rejection());
    }
    if (!reasons.empty()) return fmt::format("{}", fmt::join(reasons, "; "));
    std::vector<std::string> folders(folders_.begin(), folders_.end());
    return fmt::format("no ferry-{}{}{}.so in {} (install it, or set FERRY_PLUGIN_PATH)",
                       layer.name, layer.variant.empty() ? "" : ".", layer.variant,
                       fmt::join(folders, ", "));
  }

  std::vector<std::string> usable_names() {
    std::vector<std::string> names{"host"};
    for (const std::string &name : file_names()) {
      const PluginFile *file = best_variant({.name = name, .variant = {}});
      if (file != nullptr && file->rejection().empty()) names.push_back(name);
    }
    return names;
  }

  const ferry_services &services_;
  const std::vector<std::filesystem::path> &folders_;
  std::vector<PluginFile> &files_;
  std::vector<std::string> preloaded_;  // before any plugin was opened
  bool warns_;
};

}  // namespace

Backend choose_backend(const ferry_services &services, const std::string &request,
                       const std::vector<std::filesystem::path> &folders,
                       std::vector<PluginFile> &files, bool warns) {
  try {
    return Chooser(services, folders, files, warns).choose(parse_request(request));
  } catch (const Error &error) {
    fail(error.status(), "FERRY_BACKEND={}: {}", request, error.what());
  }
}

}  // namespace ferry::core
