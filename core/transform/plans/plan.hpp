// What every public plan and map is: its routes, its shape and its device.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "memory/pool.hpp"
#include "runtime/device.hpp"
#include "transform/plans/descriptors.hpp"
#include "transform/plans/plan_routes.hpp"

namespace ferry::core {

struct PlanTraits {
  const char *space_name;
  const char *frequency_name;
  const char *in_place = nullptr;  // as in Terms
};

// The arrays of a transform, as the caller gave them.
struct Arrays {
  const void *input;
  void *output;
  int64_t count = 1;
  int64_t input_distance = 0;
  int64_t output_distance = 0;
};

class Plan {
 public:
  template <class Desc>
  Plan(const Desc &desc, const PlanTraits &traits)
      : shape_(shape_of(desc)), traits_(traits), device_(chosen_device()) {
    resets_ = pool::notice_resets(device_);
    if (!shape_.is_empty()) routes_ = std::make_unique<Routes>(desc, device_);
  }
  ~Plan();
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;

  [[nodiscard]] const Shape &shape() const { return shape_; }
  [[nodiscard]] int32_t device() const { return device_; }
  [[nodiscard]] bool predates_a_reset() const { return pool::notice_resets(device_) != resets_; }
  [[nodiscard]] Terms terms(const ferry_stream *stream, const char *in_place = nullptr) const {
    return {device_, "the plan", stream, in_place, resets_, !routes_ || routes_->is_on_host()};
  }
  // Null for an empty shape.
  [[nodiscard]] Routes *routes() const { return routes_.get(); }

  void run(Direction direction, const Arrays &arrays, double scale, const ferry_stream *stream);

  // Once this is set, destroying the plan waits for its device.
  std::atomic<bool> has_queued_work{false};

 private:
  Shape shape_;
  PlanTraits traits_;
  int32_t device_;
  uint64_t resets_ = 0;
  std::unique_ptr<Routes> routes_;
};

}  // namespace ferry::core

struct ferry_pw_plan : ferry::core::Plan {
  static constexpr ferry::core::PlanTraits traits{.space_name = "grid",
                                                  .frequency_name = "coefficients"};

  ferry_pw_plan(const ferry_pw_desc &given, const ferry::core::PlanTraits &names)
      : Plan(given, names), desc(given) {
    desc.miller = nullptr;
  }
  ~ferry_pw_plan() { delete opposites; }
  ferry_pw_plan(const ferry_pw_plan &) = delete;
  ferry_pw_plan &operator=(const ferry_pw_plan &) = delete;

  ferry_pw_desc desc;                        // checked, and without its list
  std::optional<std::vector<int32_t>> list;  // if ferry_pw_plan_update made the plan
  std::atomic_flag has_logged_composing;
  // Owned, and found when an exchange first asks: the place of -G for each G, or none if one lacks
  // it.
  std::atomic<const std::vector<int64_t> *> opposites{nullptr};
};

struct ferry_plane_plan : ferry::core::Plan {
  using Plan::Plan;
  static constexpr ferry::core::PlanTraits traits{.space_name = "planes",
                                                  .frequency_name = "sticks"};
};
