// Any text in any setting is taken as a sound value, or refused by name.
#include "runtime/settings.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include "holds.hpp"
#include "runtime/error.hpp"
#include "vtable/request.hpp"

using namespace ferry::core;

namespace {

void check_request(const std::string &text) try {
  for (const StackRequest &stack : parse_request(text)) {
    holds(!stack.empty(), "a stack has a layer");
    for (const LayerRequest &layer : stack) {
      holds(!layer.name.empty() && layer.name.find_first_of(" +,.ABC") == std::string::npos,
            "a name is plain");
    }
  }
} catch (const Error &error) {
  holds(std::string_view(error.what()).ends_with('.'), "a refusal is a sentence");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const auto &known = ferry::toolkit::setting_rows;
  FuzzedDataProvider input(data, size);
  const char *name = known[input.ConsumeIntegralInRange<size_t>(0, known.size() - 1)].name;
  // setenv would keep every value for ever.
  std::string entry = name + ('=' + input.ConsumeRemainingBytesAsString());
  putenv(entry.data());
  try {
    const Settings settings = read_settings();
    holds(settings.threads >= 0 && settings.device.value_or(0) >= 0, "counts are not negative");
    holds(settings.pool_limit <= INT64_MAX && settings.trace_limit <= INT64_MAX,
          "sizes did not wrap");
    holds(settings.trace_path.find("%r") == std::string::npos, "the rank is filled in");
    holds(!show_settings(settings).empty(), "the settings can be shown");
    check_request(settings.backend);
  } catch (const Error &error) {
    holds(std::string_view(error.what()).starts_with(name), "a refusal names the variable");
  }
  unsetenv(name);
  return 0;
}
