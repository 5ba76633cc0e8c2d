// The routes of one plan. Where the trials have a say, each is made when a call first takes it, so
// a plan that always runs on the host holds nothing on the device.
#pragma once

#include <atomic>
#include <memory>

#include "transform/contest.hpp"
#include "transform/descriptors.hpp"

namespace ferry::core {

class Routes {
 public:
  // Runs a call on the plan's operation, and on that of an operator's output plan.
  using Body = std::function<void(const Operation &own, const Operation &other, const Call &call)>;

  // Takes a checked descriptor that is not empty. The plan's device is current, here and below.
  template <class Desc>
  explicit Routes(const Desc &desc);
  ~Routes();
  Routes(const Routes &) = delete;
  Routes &operator=(const Routes &) = delete;

  // Runs the call on the route that suits it. `other` may be these routes.
  template <class Run>
  void run(const Task &task, const Call &call, Routes &other, const Run &body) {
    const auto [own, others] = only_ && other.only_ ? Pair{only_.get(), other.only_.get()}
                                                    : choose(task, call, other, std::cref(body));
    body(*own, *others, call);
  }

  // Calls visit(name, operation) for each route that would race. The name is null if there is one.
  void for_each_rival(const std::function<void(const char *, const Operation &)> &visit) const;

 private:
  using Pair = std::pair<const Operation *, const Operation *>;
  struct Choice;

  Pair choose(const Task &task, const Call &call, Routes &other, const Body &body);
  Pair decide_and_make(const Task &task, const Call &call, Routes &other, const Body &body,
                       uint64_t path);
  // The route of `other` that goes with this one.
  [[nodiscard]] int counterpart(int route, const Routes &other) const;
  // Null if the route declines the plan. A new operation is left in `spare`.
  const Operation *borrow(int route, OperationPtr &spare) const;
  // The same, and the plan then keeps it.
  const Operation *keep(int route, OperationPtr spare = nullptr);

  OperationPtr only_;  // or else there is a choice
  std::unique_ptr<Choice> choice_;
};

}  // namespace ferry::core
