#include "transform/trials/trial.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/loss.hpp"
#include "runtime/range.hpp"
#include "runtime/runtime.hpp"
#include "transform/trials/sample.hpp"

namespace ferry::core {
namespace {

// The manual's accuracy for each of an operator's two transforms, on the device and on the host.
// One value of millions may be several times as far off as the usual. The caller's values may
// differ widely in size, so with those only the RMS error counts.
bool is_accurate(const Sample::Errors &errors, bool is_single, bool is_seeded) {
  const double limit = 4 * (is_single ? 2e-6 : 2e-15);
  return errors.rms <= limit && (errors.worst <= 16 * limit || !is_seeded);
}

class Trial {
 public:
  Trial(const Contest &contest, Findings &findings)
      : contest_(contest),
        findings_(findings),
        stream_(create_stream(contest.call.stream.device)),
        few_fields_(fields_in_trial(contest)) {}

  void try_each_route() {
    in_order_of_fallback(contest_.offered, true, [&](int route) {
      if (route == host_route) return Outcome::serves;
      const Finding &finding = findings_[route];
      const bool is_given_up =
          finding.state == Finding::failed && finding.setbacks >= most_setbacks;
      if (!is_given_up && finding.state != Finding::wrong && finding.state != Finding::declined)
        prove(route, few_fields_);
      if (finding.state == Finding::declined) return Outcome::declined;
      return finding.state == Finding::right || finding.state == Finding::no_memory
                 ? Outcome::serves
                 : Outcome::failed;
    });
    race();
  }

  // A winner that fails here makes way for the next.
  void prove_the_winner() {
    const int64_t many_fields = fields_in_proof(contest_);
    for (int tried = host_route, route = winner(findings_); route != tried && route != host_route;
         tried = route, route = winner(findings_)) {
      const Finding &finding = findings_[route];
      if (!runners_[route] && finding.fields < few_fields_) prove(route, few_fields_);
      if (finding.state == Finding::right && std::max(finding.fields, few_fields_) < many_fields)
        prove(route, many_fields);
    }
  }

  // The caller's outputs get their values back.
  void end_sample() {
    if (sample_) sample_->give_back();
    sample_ = nullptr;
  }

  [[nodiscard]] bool has_borrowed() const { return has_borrowed_; }

 private:
  // Arrays and plans go only once the stream is done with them.
  template <class Step>
  void attempt(int route, const Step &step) {
    Finding &finding = findings_[route];
    pool::forget_scratch_waits();
    try {
      toolkit::with_failures_only(step);
    } catch (const Error &error) {
      synchronize_quietly(*stream_);
      if (is_lost_after(stream_->device, error)) throw;
      finding.state = error.status() == FERRY_OUT_OF_MEMORY ? Finding::no_memory : Finding::failed;
      ++finding.setbacks;
      finding.cause = error.what();
    }
  }

  const Sample &use_sample(int64_t fields, Sample::Source source) {
    if (sample_ && sample_->call().count == fields && sample_->source() == source) return *sample_;
    end_sample();
    reference_ = nullptr;
    has_borrowed_ |= source != Sample::own;
    sample_ = std::make_unique<Sample>(contest_, fields, *stream_, source);
    return *sample_;
  }

  void run(int route, const Call &call) const {
    runners_[route](call);
    pool::check_scratch_waits();
    synchronize(*stream_);
  }

  // Where there is no room for a second set of arrays, the sample borrows more of the caller's.
  void prove(int route, int64_t fields) {
    for (const Sample::Source source : {Sample::own, Sample::lent_outputs, Sample::lent_arrays}) {
      if (!Sample::saves_memory(contest_.call, source)) continue;
      prove(route, fields, source);
      if (findings_[route].state == Finding::right) race_source_ = std::max(race_source_, source);
      if (findings_[route].state != Finding::no_memory) return;
    }
  }

  // A long batch is held against the route's own results for a few fields at a time, which the host
  // has vouched for. The first run also warms the route for the race.
  void prove(int route, int64_t fields, Sample::Source source) {
    Finding &finding = findings_[route];
    finding.state = Finding::untried;
    attempt(route, [&] {
      runners_[route] = contest_.prepare(route);
      if (!runners_[route]) {
        finding.state = Finding::declined;
        return;
      }
      const Sample &sample = use_sample(fields, source);
      if (fields > few_fields_ && !contest_.task.has_pairs) {
        sample.reset();
        for (int64_t first = 0; first < fields; first += few_fields_)
          run(route, sample.call().part(first, few_fields_));
        reference_ = sample.results_on_host();
      }
      sample.reset();
      run(route, sample.call());
    });
    if (finding.state != Finding::untried) return;
    if (runtime().settings.verifies && !reference_) {
      runners_[host_route] = contest_.prepare(host_route);
      reference_ = sample_->twin_on_host();
      runners_[host_route](reference_->call());
    }
    attempt(route, [&] {
      finding.state = Finding::right;
      if (reference_) judge(finding, fields);
    });
  }

  // The caller's values may cancel, or hold a NaN. So they can prove a route, but not condemn it.
  void judge(Finding &finding, int64_t fields) const {
    const bool is_seeded = sample_->source() != Sample::lent_arrays;
    const Sample::Errors errors = sample_->errors_against(*reference_);
    finding.error = is_seeded ? errors.worst : errors.rms;
    if (is_accurate(errors, contest_.call.output().layout.type.is_single, is_seeded)) {
      if ((is_seeded || errors.is_telling) &&
          (fields == few_fields_ || finding.fields >= few_fields_))
        finding.fields = std::max(finding.fields, fields);
      return;
    }
    finding.state = is_seeded ? Finding::wrong : Finding::no_memory;
    ++finding.setbacks;
    finding.cause =
        "there is no room for a trial's arrays, and the call's own have not proved the route.";
  }

  // A route that is far behind the fastest so far gets no second turn.
  [[nodiscard]] double seconds_of(int route) {
    double best = INFINITY;
    for (int turn = 0; turn < 2 && (turn == 0 || best < 4 * fastest_); ++turn) {
      const auto start = std::chrono::steady_clock::now();
      run(route, sample_->call());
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
      use_sample(few_fields_, Sample::own);
      findings_[host_route].seconds = seconds_of(host_route);
    }
    for (int route = 0; route < host_route; ++route) {
      if (findings_[route].state == Finding::right)
        attempt(route, [&] {
          use_sample(few_fields_, race_source_);
          findings_[route].seconds = seconds_of(route);
        });
    }
  }

  const Contest &contest_;
  Findings &findings_;
  OwnedStream stream_;
  int64_t few_fields_;
  std::array<Kernel, route_count> runners_;
  std::unique_ptr<Sample> sample_;
  std::unique_ptr<Sample> reference_;
  Sample::Source race_source_ = Sample::own;  // one with which every right route fits
  bool has_borrowed_ = false;
  double fastest_ = INFINITY;
};

}  // namespace

bool hold_trial(const Contest &contest, Findings &findings, bool is_settled) {
  const Range range("ferry trial");
  Trial trial(contest, findings);
  try {
    if (!is_settled) trial.try_each_route();
    if (runtime().settings.verifies) trial.prove_the_winner();
  } catch (...) {
    trial.end_sample();
    throw;
  }
  trial.end_sample();
  return trial.has_borrowed();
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
