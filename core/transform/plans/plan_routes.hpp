// The routes of one plan. Where the trials have a say, each is made when a call first takes it, so
// a plan that always runs on the host holds nothing on the device.
#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "transform/plans/descriptors.hpp"
#include "transform/trials/contest.hpp"

namespace ferry::core {

// One route of each of a call's plans, with its own first.
using Operations = toolkit::ShortList<const Operation *, 3>;

class Routes {
 public:
  // Takes a checked descriptor that is not empty. The plan's device is current, here and below.
  template <class Desc>
  explicit Routes(const Desc &desc);
  ~Routes();
  Routes(const Routes &) = delete;
  Routes &operator=(const Routes &) = delete;

  // Calls body(operations, call) on the route that suits the call, and for any trial that it needs.
  // `others` are the routes of the other plans that the call names.
  template <class Run>
  void run(const Task &task, const Call &call, std::span<Routes *const> others, const Run &body) {
    body(only_ && others.empty() ? Operations{only_.get()}
                                 : choose(task, call, others, std::cref(body)),
         call);
  }

  // Calls visit(name, operation) for each route that would race. The name is null if there is one.
  void for_each_rival(const std::function<void(const char *, const Operation &)> &visit) const;

 private:
  struct Choice;
  using Body = std::function<void(const Operations &, const Call &)>;
  // The operations that have been made for a trial, and that no plan keeps yet.
  using Spares = std::map<std::pair<const Routes *, int>, OperationPtr>;

  Operations choose(const Task &task, const Call &call, std::span<Routes *const> others,
                    const Body &body);
  // Empty if the route declines one of the plans.
  Operations on_route(int route, std::span<Routes *const> others, Spares &spares, bool keeps);
  const Operation *get(int route, Spares &spares, bool keeps);

  OperationPtr only_;  // or else there is a choice
  std::unique_ptr<Choice> choice_;
};

}  // namespace ferry::core
