// A route may be made long after its plan. It is then made with the FERRY_ variables as they stood
// when the caller made the plan.
#pragma once

#include <string>
#include <utility>

namespace ferry::core {

class PlanSettings {
 public:
  // Copies the variables.
  PlanSettings();

  // Calls make(), during which this thread's `setting_in_force` gives the copies.
  template <class Make>
  auto while_in_force(const Make &make) const {
    const Scope scope(this);
    return make();
  }

  // Each NAME=value, with a zero byte after it.
  [[nodiscard]] const std::string &entries() const { return entries_; }

 private:
  struct Scope {
    explicit Scope(const PlanSettings *settings);
    ~Scope();
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;

    const PlanSettings *outer;
  };

  std::string entries_;
};

// The plugins' service `setting`.
const char *setting_in_force(const char *name) noexcept;

}  // namespace ferry::core
