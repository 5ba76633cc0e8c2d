#include "runtime/plan_settings.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace ferry::core {
namespace {

thread_local const PlanSettings *in_force = nullptr;

}  // namespace

PlanSettings::PlanSettings() {
  for (char **entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("FERRY_")) entries_.append(*entry).push_back('\0');
  }
}

PlanSettings::Scope::Scope(const PlanSettings *settings)
    : outer(std::exchange(in_force, settings)) {}

PlanSettings::Scope::~Scope() {
  in_force = outer;
}

const char *setting_in_force(const char *name) noexcept {
  const std::string_view wanted = name != nullptr ? name : "";
  if (in_force == nullptr || !wanted.starts_with("FERRY_")) return std::getenv(wanted.data());
  for (const char *next = in_force->entries().c_str(); *next != '\0';) {
    const std::string_view entry = next;
    if (entry.substr(0, entry.find('=')) == wanted && entry != wanted)
      return next + wanted.size() + 1;
    next += entry.size() + 1;
  }
  return nullptr;
}

}  // namespace ferry::core
