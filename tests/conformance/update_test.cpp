// ferry_pw_plan_update.
#include <ferry/ferry.hpp>

#include "support/catch.hpp"
#include "support/pw_oracle.hpp"

using namespace ferry::test;

TEST_CASE("an updated plan follows a list that is refilled in place", "[pw]") {
  Dims n{6, 5, 7};
  GList list = sphere(n, 0.4, 0);
  int32_t kind = FERRY_PW_COMPLEX;
  ferry::PwPlan plan(n, list, kind);
  const auto update_and_check = [&] {
    plan.update(n, list, kind);
    const Values signal = white_noise(points(n), 1, true);
    std::vector<double> reals;
    for (const Complex value : signal) reals.push_back(value.real());
    Values got(list.size());
    kind == FERRY_PW_COMPLEX ? plan.forward(signal, got) : plan.forward(reals, got);
    CHECK(expected_coefficients(signal, n, list, 1).relative_error(got) <= tolerance);
  };
  update_and_check();
  std::swap(list[1], list.back());
  update_and_check();
  list.pop_back();
  update_and_check();
  std::swap(n[0], n[2]);
  update_and_check();
  kind = FERRY_PW_REAL;
  update_and_check();

  // Equal content at another address keeps the plan. While a plan lives, no new one has its
  // address.
  const ferry_pw_plan *const kept = plan.get();
  const ferry::PwPlan decoy(n, list, kind);
  plan.update(n, GList(list), kind, 0, {n[0], n[1]});
  CHECK(plan.get() == kept);
}

TEST_CASE("an update that fails leaves no plan", "[pw]") {
  std::array<int32_t, 3> miller{0, 1, 0};
  ferry_pw_desc desc{sizeof desc, {4, 4, 4}, 1, miller.data(), FERRY_PW_COMPLEX, 0, {}};
  ferry_pw_plan *plan = nullptr;
  require_success(ferry_pw_plan_update(&desc, &plan));
  miller[1] = 9;
  require_refused(ferry_pw_plan_update(&desc, &plan), {"index 9"});
  CHECK(plan == nullptr);
  miller[1] = 1;
  require_success(ferry_pw_plan_update(&desc, &plan));
  desc.miller = nullptr;
  require_refused(ferry_pw_plan_update(&desc, &plan), {"miller is null"});
  CHECK(plan == nullptr);
  require_refused(ferry_pw_plan_update(&desc, nullptr), {"is null"});
}
