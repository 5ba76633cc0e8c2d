// The routes of one plan. Where the trials have a say, each is made when a call first takes it, so
// a plan that always runs on the host holds nothing on the device.
#pragma once

#include <map>
#include <memory>

#include "transform/plans/descriptors.hpp"
#include "transform/trials/placing.hpp"

namespace ferry::core {

// A plan may let go of a route while another thread's call is still on it.
using SharedOperation = std::shared_ptr<const Operation>;

// For an operation that outlives the pointer.
inline SharedOperation borrowed(const Operation &operation) {
  return {SharedOperation(), &operation};
}

// One route of each of a call's plans, with its own first.
using Operations = toolkit::ShortList<SharedOperation, 3>;

class Routes {
 public:
  // Takes a checked descriptor that is not empty. It makes no context unless it makes a route on
  // the device at once.
  template <class Desc>
  Routes(const Desc &desc, int32_t device);
  ~Routes();
  Routes(const Routes &) = delete;
  Routes &operator=(const Routes &) = delete;

  // Calls body(operations, call) on the route that suits the call, and for any trial that it needs.
  // `others` are the routes of the other plans that the call names. The device of the call's stream
  // is current.
  template <class Run>
  void run(const Task &task, const Call &call, std::span<Routes *const> others, const Run &body) {
    only_ &&others.empty() ? body(Operations{borrowed(*only_)}, call)
                           : choose_and_run(task, call, others, std::cref(body));
  }

  // Whether no call can ever use the device, and whether a route that is kept now does.
  [[nodiscard]] bool is_on_host() const { return only_ != nullptr; }
  [[nodiscard]] bool holds_the_device() const;

  // Calls visit(name, operation) for each route that would race. The name is null if there is one.
  // The plan's device is current.
  void for_each_rival(const std::function<void(const char *, const Operation &)> &visit) const;

 private:
  struct Choice;
  using Body = std::function<void(const Operations &, const Call &)>;
  // The operations that have been made for a trial, and that no plan keeps yet.
  using Spares = std::map<std::pair<const Routes *, int>, SharedOperation>;

  void choose_and_run(const Task &task, const Call &call, std::span<Routes *const> others,
                      const Body &body);
  // Empty if the route declines one of the plans.
  Operations on_route(int route, std::span<Routes *const> others, Spares &spares, bool keeps);
  SharedOperation get(int route, Spares &spares, bool keeps);

  OperationPtr only_;  // one that uses no device, or else there is a choice
  std::unique_ptr<Choice> choice_;
};

}  // namespace ferry::core
