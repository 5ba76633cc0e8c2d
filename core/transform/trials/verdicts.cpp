#include "transform/trials/verdicts.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "memory/pool.hpp"
#include "runtime/log.hpp"
#include "runtime/runtime.hpp"
#include "toolkit/fork.hpp"
#include "toolkit/lru.hpp"
#include "transform/trials/trial.hpp"

namespace ferry::core {
namespace {

constexpr size_t most_verdicts = 1024;

// On a device that stays full, only one call in this many asks for a trial's memory again.
constexpr int64_t calls_between_tries = 16;

// What an operand has to say about the path that its call takes.
struct Form {
  bool is_empty;
  ferry_memtype memory;
  bool is_aligned;  // to 16 bytes, in each field
  bool has_interleaved_fields;
  bool has_gaps;
  int rough_fields;  // of a set

  auto operator<=>(const Form &) const = default;
};

// Calls with one key take one path through a route, and so share a verdict.
struct Key {
  Task task;
  int rough_fields;
  bool is_unscaled;
  bool overwrites;
  bool is_in_place;
  bool is_placeable;
  int32_t device;
  uint64_t resets;  // of that device
  const ferry_route *offered;
  Subjects subjects;
  toolkit::ShortList<Form, 8> operands{};

  auto operator<=>(const Key &) const = default;
};

Key key_of(const Contest &contest) {
  const Call &call = contest.call;
  Key key{contest.task,           roughly(fields_in_trial(contest)),
          call.scale == 1,        call.keep == 0,
          call.is_in_place(),     is_placeable(call),
          call.stream.device,     pool::resets_noticed(call.stream.device),
          contest.offered.data(), contest.subjects};
  for (const Operand &operand : call.operands) {
    const Layout &layout = operand.layout;
    const auto step = static_cast<uintptr_t>(layout.distance() * layout.type.bytes());
    const int64_t gap = layout.distance() - layout.one_field().span();
    key.operands.push_back({operand.is_empty(), operand.location.type,
                            (reinterpret_cast<uintptr_t>(operand.data) | step) % 16 == 0, gap < 0,
                            gap > 0,
                            operand.is_set ? roughly(fields_in_trial(contest, operand)) : 0});
  }
  return key;
}

struct Verdict {
  std::string what;
  std::array<const char *, route_count> names{};
  Findings findings{};
  int64_t calls = 0;  // before it was final
  bool is_final = false;
  int route = host_route;
  std::shared_ptr<Pace> pace{};

  [[nodiscard]] Decision decision() const { return {route, route != host_route ? pace : nullptr}; }
};

// Never destroyed, since ferry works from static destructors.
toolkit::Lru<Key, Verdict> &table() {
  static auto &only = *new toolkit::Lru<Key, Verdict>;
  return only;
}

constinit std::mutex table_mutex;
const bool survives_fork = toolkit::hold_across_fork<table_mutex>();

// One trial runs at a time, so threads that meet a new shape together hold one, and time it alone.
constinit toolkit::RenewedInChild<std::mutex> trial_mutex;

void keep(const Key &key, Verdict verdict) {
  const std::lock_guard lock(table_mutex);
  if (Verdict *const known = table().find(key)) {
    *known = std::move(verdict);
    return;
  }
  table().add(key, std::move(verdict));
  table().take_beyond(most_verdicts);
}

std::string device_name(const Contest &contest) {
  ferry_device_info info{};
  info.struct_size = sizeof info;
  runtime().table.devices->describe(runtime().table.devices->context, &info);
  info.name[sizeof info.name - 1] = '\0';
  return fmt::format("device {} of backend {} ({})", contest.call.stream.device, runtime().backend,
                     +info.name);
}

bool is_dropped(const Finding &finding) {
  return finding.state == Finding::wrong ||
         (finding.state == Finding::failed && finding.setbacks >= most_setbacks);
}

std::string complaint(const char *name, const Finding &finding) {
  if (finding.state == Finding::wrong)
    return fmt::format("{} is wrong by {:.1e}", name, finding.error);
  return fmt::format("{} has failed {} times: {}", name, finding.setbacks, finding.cause);
}

// A route that lacks memory is waited for, unless another has been right meanwhile.
bool leaves_nothing_open(const Findings &findings) {
  const bool has_right = std::ranges::count(findings, Finding::right, &Finding::state) > 0;
  return std::ranges::none_of(findings, [&](const Finding &finding) {
    if (finding.state == Finding::no_memory && !has_right) return true;
    return (finding.state == Finding::failed || finding.state == Finding::no_memory) &&
           finding.setbacks < most_setbacks;
  });
}

bool is_named_route_wrong(const Contest &contest, const Findings &findings, size_t route) {
  return contest.offered[route].is_named != 0 && findings[route].state == Finding::wrong;
}

void refuse_named_route(const Contest &contest, const Findings &findings) {
  for (size_t route = 0; route < contest.offered.size(); ++route) {
    if (!is_named_route_wrong(contest, findings, route)) continue;
    fail(FERRY_FAILURE,
         "on {}, {} in a trial of {}. No output has changed. Unset FERRY_GPU_FFT, and ferry will "
         "take another route.",
         device_name(contest), complaint(contest.offered[route].name, findings[route]),
         describe(contest));
  }
}

// Whether the verdict's route has been right on as long a batch as this call needs.
bool covers(const Verdict &verdict, const Contest &contest) {
  const int64_t proved = verdict.findings[verdict.route].fields;
  return verdict.route == host_route || !runtime().settings.verifies ||
         proved >= contest.call.count || proved >= fields_in_proof(contest);
}

// What a trial took goes back at once where the host has won, or memory is short.
void try_routes(const Contest &contest, Verdict &verdict, bool is_settled) {
  const Findings before = verdict.findings;
  bool was_tight = false;
  try {
    toolkit::with_failures_only(
        [&] { was_tight = hold_trial(contest, verdict.findings, is_settled); });
  } catch (const Error &error) {
    if (error.status() != FERRY_OUT_OF_MEMORY) throw;
    verdict.findings = before;
    verdict.route = host_route;
    verdict.is_final = false;
    warn_of_full_device(contest, error.what());
    return;
  }
  verdict.route = winner(verdict.findings);
  verdict.is_final = leaves_nothing_open(verdict.findings);
  if (runtime().has_devices && (was_tight || verdict.route == host_route)) pool::shed();
  const double hosts_seconds = verdict.findings[host_route].seconds;
  if (!is_settled && hosts_seconds >= 0)
    verdict.pace = std::make_shared<Pace>(hosts_seconds / work_of(contest, true));
  const auto *const starved =
      std::ranges::find(verdict.findings, Finding::no_memory, &Finding::state);
  if (starved != verdict.findings.end() &&
      std::ranges::count(verdict.findings, Finding::right, &Finding::state) == 0)
    warn_of_full_device(contest, starved->cause);
  std::vector<std::string> complaints;
  for (size_t route = 0; route < route_count; ++route) {
    const Finding &finding = verdict.findings[route];
    if (route < contest.offered.size() && is_named_route_wrong(contest, verdict.findings, route))
      continue;
    if (is_dropped(finding) && !is_dropped(before[route]))
      complaints.push_back(complaint(verdict.names[route], finding));
  }
  if (!complaints.empty()) {
    log(FERRY_LOG_WARN, "on {}, in a trial of {}: {}. Such calls go to {} instead.",
        device_name(contest), verdict.what, fmt::join(complaints, "; "),
        verdict.names[verdict.route]);
  }
  log(FERRY_LOG_INFO, "{} goes to {}{}", verdict.what, verdict.names[verdict.route],
      verdict.is_final ? "" : ", for this call");
}

Verdict new_verdict(const Contest &contest) {
  Verdict verdict{.what = describe(contest)};
  for (int route = 0; route < route_count; ++route) {
    if (route < std::ssize(contest.offered) || route >= composed_route)
      verdict.names[route] = name_of(contest, route);
  }
  return verdict;
}

std::string summary(const Finding &finding) {
  if (finding.state == Finding::failed || finding.state == Finding::no_memory)
    return "failed: " + finding.cause;
  std::vector<std::string> parts;
  if (finding.state == Finding::wrong) parts.emplace_back("WRONG");
  if (!(finding.error < 0)) parts.push_back(fmt::format("error {:.1e}", finding.error));
  if (finding.seconds >= 0) parts.push_back(fmt::format("{:.4f} ms", 1e3 * finding.seconds));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Decision decide(const Contest &contest) {
  const Key key = key_of(contest);
  {
    const std::lock_guard lock(table_mutex);
    if (const Verdict *const known = table().find(key);
        known != nullptr && known->is_final && covers(*known, contest)) {
      refuse_named_route(contest, known->findings);
      return known->decision();
    }
  }
  const std::lock_guard one_at_a_time(trial_mutex.get());
  Verdict verdict = [&] {
    const std::lock_guard lock(table_mutex);
    const Verdict *const known = table().find(key);
    return known != nullptr ? *known : new_verdict(contest);
  }();
  if (!verdict.is_final || !covers(verdict, contest)) {
    const bool is_due = !verdict.is_final && (verdict.calls <= most_setbacks ||
                                              verdict.calls % calls_between_tries == 0);
    if (is_due || !covers(verdict, contest)) try_routes(contest, verdict, !is_due);
    pool::forget_scratch_waits();
    if (!verdict.is_final) ++verdict.calls;
    keep(key, verdict);
  }
  refuse_named_route(contest, verdict.findings);
  return verdict.decision();
}

void warn_of_full_device(const Contest &contest, std::string_view cause) noexcept {
  static std::atomic_flag has_warned;
  if (has_warned.test_and_set()) return;
  try {
    log(FERRY_LOG_WARN,
        "on {}, the host takes a call for lack of memory: {}. The cause: {} Later calls try the "
        "device again, and this is said only once.",
        device_name(contest), describe(contest), cause);
  } catch (const std::exception &) {
    has_warned.clear();
  }
}

void add_verdicts(Facts &facts) {
  const std::lock_guard lock(table_mutex);
  int number = 0;
  const auto &entries = table().newest_first();
  for (const auto &[verdict, place] : std::views::reverse(entries)) {
    const std::string item = fmt::format("{}. {}", ++number, verdict.what);
    for (size_t route = 0; route < route_count; ++route) {
      if (std::string text = summary(verdict.findings[route]); !text.empty())
        facts.push_back({"trials", item, verdict.names[route], std::move(text)});
    }
    facts.push_back(
        {"trials", item, "winner",
         verdict
             .names[verdict.pace && verdict.pace->has_left_device() ? host_route : verdict.route]});
  }
}

}  // namespace ferry::core
