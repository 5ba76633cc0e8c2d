// ferry-info: what ferry finds on this node, and why it chooses as it does.
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <ferry/ferry.hpp>
#include <span>
#include <stdexcept>

#include "layers/info/facts.hpp"
#include "layers/info/self_test.hpp"
#include "layers/info/speed.hpp"
#include "toolkit/variables.hpp"

using namespace ferry::info;

namespace {

constexpr const char *usage = R"(usage: ferry-info [--json] [--self-test | --speed [LENGTH...]]
Shows the backend, its devices, each plugin file and every setting.

  --json       as JSON
  --self-test  check the chosen backend's results instead, for a job prologue
  --speed      show each route's error and time instead, on cubic grids (32 64 128)
  --version
  --help

It exits with 1 if no backend starts, the self-test fails, or a route is wrong or fails.
It exits with 2 for a bad argument.
)";

void add_devices(Facts &facts) {
  int32_t count = 0;
  int32_t chosen = 0;
  ferry::check(ferry_device_count(&count));
  ferry::check(ferry_device_get(&chosen));
  for (int32_t device = 0; device < count; ++device) {
    const std::string id = std::to_string(device);
    add(facts, "devices", id, "chosen", device == chosen ? "yes" : "no");
    ferry_device_info info{};
    info.struct_size = sizeof info;
    // Another job may hold a device for itself.
    if (ferry_device_set(device) != FERRY_SUCCESS ||
        ferry_device_describe(&info) != FERRY_SUCCESS) {
      add(facts, "devices", id, "error", ferry_last_error());
      continue;
    }
    add(facts, "devices", id, "name", info.name);
    add(facts, "devices", id, "total_bytes", std::to_string(info.total_bytes));
    add(facts, "devices", id, "free_bytes", std::to_string(info.free_bytes));
  }
}

struct Command {
  bool json = false;
  bool tests_itself = false;
  bool times_routes = false;
  std::vector<int64_t> lengths;
};

// The host holds no trials. Throws if a route has been wrong, or has failed.
void add_speeds(Facts &facts, const Command &command) {
  for (const int64_t length :
       command.lengths.empty() ? std::vector<int64_t>{32, 64, 128} : command.lengths)
    provoke_trials(length);
  ferry::check(ferry_report(
      [](void *all, const char *section, const char *item, const char *key, const char *value) {
        if (std::string_view(section) == "trials")
          add(*static_cast<Facts *>(all), section, item, key, value);
      },
      &facts));
  for (const Item &trial : facts.back().items) {
    for (const auto &[route, outcome] : trial.fields) {
      if (outcome.starts_with("WRONG") || outcome.starts_with("failed"))
        throw std::runtime_error(fmt::format("trial {}: {}: {}", trial.name, route, outcome));
    }
  }
}

// False if the backend does not work.
bool add_backend(Facts &facts, const Command &command) {
  add(facts, "ferry", "", "version", ferry_version());
  try {
    add(facts, "ferry", "", "backend", ferry::backend_name());
    if (command.times_routes) {
      add_speeds(facts, command);
    } else if (command.tests_itself) {
      const Errors errors = self_test();
      add(facts, "ferry", "", "self_test",
          fmt::format("passed, with errors up to {:.1e}, and {:.1e} in single precision",
                      errors.in_double, errors.in_single));
    } else {
      add_devices(facts);
    }
    return true;
  } catch (const std::exception &error) {
    if (command.tests_itself) add(facts, "ferry", "", "self_test", "FAILED");
    add(facts, "ferry", "", "error", error.what());
    return false;
  }
}

int run(std::span<char *> words) {
  Command command;
  for (const std::string_view word : words) {
    if (word == "--help" || word == "-h" || word == "--version") {
      fmt::print("{}", word == "--version" ? fmt::format("ferry {}\n", ferry_version()) : usage);
      return 0;
    }
    const int32_t length = ferry::toolkit::to_integer(word).value_or(0);
    if (word == "--json") {
      command.json = true;
    } else if (word == "--self-test" && !command.times_routes) {
      command.tests_itself = true;
    } else if (word == "--speed" && !command.tests_itself) {
      command.times_routes = true;
    } else if (command.times_routes && length >= 4 && length <= 512) {
      command.lengths.push_back(length);
    } else {
      fmt::print(stderr, "ferry-info: unknown argument {:?}{}\n{}", word,
                 command.times_routes ? ". A length is from 4 to 512." : "", usage);
      return 2;
    }
  }
  const bool runs_calls = command.tests_itself || command.times_routes;
  if (runs_calls) {
    // Their ranges would replace the trace that a job has left.
    unsetenv("FERRY_TRACE");
    // The self-test is of the backend, so the host must not answer for it.
    setenv("FERRY_VERIFY", command.tests_itself ? "off" : "on", 1);
    setenv("FERRY_PLACEMENT", command.tests_itself ? "device" : "auto", 1);
  }
  Facts facts{{"ferry", {}}};
  if (command.times_routes) facts.push_back({"trials", {}});
  if (!runs_calls) facts.insert(facts.end(), {{"devices", {}}, {"plugins", {}}});
  const bool works = add_backend(facts, command);
  if (!runs_calls) {
    ferry::check(ferry_report(
        [](void *all, const char *section, const char *item, const char *key, const char *value) {
          add(*static_cast<Facts *>(all), section, item, key, value);
        },
        &facts));
  }
  fmt::print("{}", command.json ? as_json(facts) : as_text(facts));
  return works ? 0 : 1;
}

}  // namespace

int main(int argc, char **argv) {
  try {
    return run(std::span(argv, argc).subspan(1));
  } catch (const std::exception &error) {
    std::fprintf(stderr, "ferry-info: %s\n", error.what());
    return 1;
  }
}
