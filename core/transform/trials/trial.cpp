#include "transform/trials/trial.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/range.hpp"
#include "runtime/runtime.hpp"
#include "transform/trials/sample.hpp"

namespace ferry::core {
namespace {

// Timing is noisy, so a route displaces the usual one only if it takes at most this part of its
// time.
constexpr double clear_gain = 0.8;

// The manual's accuracy for each of an operator's two transforms, on the device and on the host.
// One value of millions may be several times as far off as the usual.
bool is_accurate(const Sample::Errors &errors, bool is_single) {
  const double limit = 4 * (is_single ? 2e-6 : 2e-15);
  return errors.rms <= limit && errors.worst <= 16 * limit;
}

class Trial {
 public:
  Trial(const Contest &contest, Findings &findings)
      : contest_(contest),
        findings_(findings),
        stream_(create_stream(contest.call.stream.device)) {}

  void hold() {
    in_order_of_fallback(contest_.offered, true, [&](int route) {
      if (route == host_route) return Outcome::serves;
      prove(route);
      const Finding::State state = findings_[route].state;
      if (state == Finding::declined) return Outcome::declined;
      return state == Finding::right || state == Finding::no_memory ? Outcome::serves
                                                                    : Outcome::failed;
    });
    race();
  }

 private:
  // Arrays and plans go only once the stream is done with them.
  template <class Step>
  void attempt(int route, const Step &step) {
    Finding &finding = findings_[route];
    pool::forget_scratch_waits();
    try {
      toolkit::with_failures_only(step);
    } catch (const Error &error) {
      runtime().table.streams->synchronize(runtime().table.streams->context, stream_->object);
      finding.state = error.status() == FERRY_OUT_OF_MEMORY ? Finding::no_memory : Finding::failed;
      ++finding.setbacks;
      finding.cause = error.what();
    }
  }

  void run(int route) const {
    runners_[route](sample_->call());  // NOLINT(*-unchecked-optional-access): `prove` has made it
    pool::check_scratch_waits();
    synchronize(*stream_);
  }

  // The first run also warms the route for the race.
  void prove(int route) {
    Finding &finding = findings_[route];
    const bool is_given_up = finding.state == Finding::failed && finding.setbacks >= most_setbacks;
    if (is_given_up || finding.state == Finding::wrong || finding.state == Finding::declined)
      return;
    finding.state = Finding::untried;
    attempt(route, [&] {
      runners_[route] = contest_.prepare(route);
      if (!runners_[route]) {
        finding.state = Finding::declined;
        return;
      }
      if (!sample_) sample_.emplace(contest_, *stream_, false);
      sample_->reset();
      run(route);
    });
    if (finding.state != Finding::untried) return;
    if (runtime().settings.verifies) make_reference();
    attempt(route, [&] {
      finding.state = Finding::right;
      if (!reference_) return;
      const Sample::Errors errors = sample_->errors_against(*reference_);
      finding.error = errors.worst;
      if (!is_accurate(errors, contest_.call.output().layout.type.is_single))
        finding.state = Finding::wrong;
    });
  }

  void make_reference() {
    if (reference_) return;
    runners_[host_route] = contest_.prepare(host_route);
    reference_.emplace(contest_, *stream_, true).reset();
    runners_[host_route](reference_->call());
  }

  // A route that is far behind the fastest so far gets no second turn.
  [[nodiscard]] double seconds_of(int route) {
    double best = INFINITY;
    for (int turn = 0; turn < 2 && (turn == 0 || best < 4 * fastest_); ++turn) {
      const auto start = std::chrono::steady_clock::now();
      run(route);
      best = std::min(
          best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    fastest_ = std::min(fastest_, best);
    return best;
  }

  void race() {
    const auto right = std::ranges::count(findings_, Finding::right, &Finding::state);
    const bool host_joins = runtime().settings.placement == toolkit::Placement::automatic &&
                            is_placeable(contest_.call);
    if (right < (host_joins ? 1 : 2)) return;
    if (host_joins) {
      if (!runners_[host_route]) runners_[host_route] = contest_.prepare(host_route);
      findings_[host_route].seconds = seconds_of(host_route);
    }
    for (int route = 0; route < host_route; ++route) {
      if (findings_[route].state == Finding::right)
        attempt(route, [&] { findings_[route].seconds = seconds_of(route); });
    }
  }

  const Contest &contest_;
  Findings &findings_;
  OwnedStream stream_;
  std::array<Kernel, route_count> runners_;
  std::optional<Sample> sample_;
  std::optional<Sample> reference_;
  double fastest_ = INFINITY;
};

}  // namespace

void hold_trial(const Contest &contest, Findings &findings) {
  const Range range("ferry trial");
  Trial(contest, findings).hold();
}

// The usual route is the host if that has raced, and otherwise the first that is right.
int winner(const Findings &findings) {
  int usual = host_route;
  int fastest = host_route;
  for (int route = host_route - 1; route >= 0; --route) {
    if (findings[route].state != Finding::right) continue;
    if (findings[host_route].seconds < 0) usual = route;
    if (fastest == host_route || findings[route].seconds <= findings[fastest].seconds)
      fastest = route;
  }
  return findings[fastest].seconds >= 0 &&
                 findings[fastest].seconds <= clear_gain * findings[usual].seconds
             ? fastest
             : usual;
}

}  // namespace ferry::core
