#include "transform/trials/placing.hpp"

#include <chrono>

#include "memory/pool.hpp"
#include "runtime/log.hpp"
#include "transform/trials/verdicts.hpp"

namespace ferry::core {
namespace {

void run_timed(const Contest &contest, const Kernel &kernel, bool is_on_host, Pace &pace) {
  const auto start = std::chrono::steady_clock::now();
  kernel(is_on_host ? contest.call.for_host() : contest.call);
  // One that counts its fields is complete, and must not be repeated for a failure after that.
  if (contest.call.done == nullptr) synchronize(contest.call.stream);
  contest.call.note_done();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const bool had_left = pace.has_left_device();
  if (pace.record(is_on_host, time.count() / work_of(contest, false))) pool::shed();
  if (pace.has_left_device() != had_left) {
    log(FERRY_LOG_INFO, "{} moves to the {}, which is now clearly faster", describe(contest),
        had_left ? "device" : "host");
  }
}

}  // namespace

void place_and_run(const Contest &contest, const Adopt &adopt) {
  const Call &call = contest.call;
  const Decision decision = decide(contest);
  int route = decision.pace && decision.pace->takes_host() ? host_route : decision.route;
  const auto take = [&] {
    Kernel kernel = contest.prepare(route);
    if (!kernel) kernel = contest.prepare(route = host_route);
    if (adopt) adopt(route, decision.pace);
    return kernel;
  };
  bool has_started = false;
  try {
    const Kernel kernel = take();
    has_started = true;
    decision.pace ? run_timed(contest, kernel, route == host_route, *decision.pace)
                  : kernel(route == host_route ? call.for_host() : call);
  } catch (const Error &error) {
    if (error.status() != FERRY_OUT_OF_MEMORY || route == host_route ||
        (has_started && !host_can_take_over(call)))
      throw;
    route = host_route;
    if (has_started) synchronize(call.stream);
    if (call.has_rest()) take()(has_started ? call.rest() : call.for_host());
    call.note_done();
    warn_of_full_device(contest, error.what());
  }
}

}  // namespace ferry::core
