#include "runtime/runtime.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "host/backend.hpp"
#include "runtime/device.hpp"
#include "runtime/error.hpp"
#include "runtime/log.hpp"
#include "runtime/services.hpp"
#include "toolkit/fork.hpp"
#include "vtable/backend_choice.hpp"
#include "vtable/request.hpp"

namespace ferry::core {
namespace {

std::atomic<const StartupError *> failure;

constinit toolkit::RenewedInChild<std::mutex> start_mutex;
thread_local bool starting = false;
thread_local bool lacked_memory = false;  // in this thread's latest try
Discovery *found = nullptr;

bool may_be_host(const StackRequest &stack) {
  return stack[0].name == "auto" || (stack[0].name == "host" && stack.size() == 1);
}

const Runtime *start() {
  const Settings settings = read_settings();
  set_log_level(settings.log_level);
  host::configure(services(), {settings.threads, settings.launch.local_size, settings.launch.cores},
                  settings.simd);
  const std::vector<std::filesystem::path> folders = plugin_folders(settings.plugin_path);
  found = new Discovery{settings, folders, find_plugin_files(services(), folders)};
  const Backend backend = choose_backend(services(), settings.backend, found->folders, found->files,
                                         settings.launch.local_rank == 0);
  log(FERRY_LOG_INFO, "backend {}; the host uses {}", backend.name, host::instruction_set());
  const bool has_devices = backend.table->devices != host::table().devices;
  if (has_devices) watch_for_fork_and_exit();
  return new Runtime{
      .settings = settings,
      .backend = backend.name,
      .plugin_files = backend.plugin_files,
      .trace = settings.trace_path.empty() ? nullptr
                                           : Trace::open(settings.trace_path, settings.trace_limit),
      .table = *backend.table,
      .host = host::table(),
      .has_devices = has_devices,
      .host_is_an_option = std::ranges::any_of(parse_request(settings.backend), may_be_host)};
}

void start_once() {
  const std::lock_guard lock(start_mutex.get());
  if (started != nullptr || failure != nullptr) return;
  try {
    started = start();
  } catch (const Error &error) {
    failure = new StartupError(error.status(), error.what());
  } catch (const std::bad_alloc &) {
    throw;  // The next call tries again.
  } catch (const std::exception &error) {
    failure = new StartupError(FERRY_FAILURE, fmt::format("cannot start: {}", error.what()));
  }
}

}  // namespace

std::atomic<const Runtime *> started;

Discovery *discovery() {
  return found;
}

const Runtime *start_runtime() noexcept {
  if (failure != nullptr || starting) return nullptr;
  starting = true;
  lacked_memory = guarded("ferry_init", start_once) == FERRY_OUT_OF_MEMORY;
  starting = false;
  return started;
}

void throw_startup_failure() {
  if (const StartupError *error = failure) throw StartupError(*error);
  if (lacked_memory && !starting) throw std::bad_alloc();
  fail(FERRY_FAILURE, "ferry has not started. A plugin may not use it from probe or activate.");
}

}  // namespace ferry::core

using namespace ferry::core;

ferry_status ferry_init() {
  return guarded(__func__, [] { runtime(); });
}

ferry_status ferry_finalize() {
  return guarded(__func__, [] {
    const Runtime *current = started;
    if (current == nullptr) return;
    if (current->trace != nullptr) current->trace->flush();
    check(release_idle_memory());
  });
}

ferry_status ferry_backend_name(const char **name) {
  return guarded(__func__, [&] { require(name, "name") = runtime().backend.c_str(); });
}

const char *ferry_version() {
  return FERRY_VERSION;
}
