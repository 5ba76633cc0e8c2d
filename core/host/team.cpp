#include "host/team.hpp"

#include <fenv.h>  // NOLINT(*-deprecated-headers): <cfenv> need not have femode_t
#include <pthread.h>
#include <sched.h>

#include <ctime>
#include <fstream>
#include <sstream>
#include <thread>

#include "host/crowding.hpp"
#include "toolkit/variables.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace ferry::host {
namespace {

using Time = std::chrono::nanoseconds;

Time read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Time(time.tv_nsec);
}

#ifdef _OPENMP
// Less than this is done before another thread has woken.
constexpr int64_t points_per_thread = 8192;

int32_t thread_limit = 0;
bool is_child = false;
// The size of OpenMP's team while the user has set none, or 0 if a variable sets one.
int default_team = 0;
bool default_team_fits = true;
constinit Crowding crowding;

// From the moment of loading: the parent may have used OpenMP itself, and forked before any call.
[[gnu::constructor]] void watch_for_fork() {
  pthread_atfork(nullptr, nullptr, [] { is_child = true; });
}

// A fork before ferry was loaded shows only in the kernel's flag PF_FORKNOEXEC. The flags are the
// seventh field after the program's name, which may itself hold spaces and brackets.
bool was_forked_without_exec() {
  std::ostringstream all;
  all << std::ifstream("/proc/self/stat").rdbuf();
  std::istringstream fields(all.str().substr(all.str().rfind(')') + 1));
  std::string skipped;
  for (int field = 0; field < 6; ++field) fields >> skipped;
  unsigned flags = 0;
  fields >> flags;
  return (flags & 0x40U) != 0;
}

struct Node {
  int default_team;
  int cores;  // that the job has, however this rank is bound
};

// A new thread sees OpenMP's default, whatever omp_set_num_threads has told the caller's. It can
// also ask for every core, and the kernel then grants those of the job.
Node survey_node() {
  Node node{.default_team = omp_get_max_threads(), .cores = 1};
  const auto survey = [&] {
    node.default_team = omp_get_max_threads();
    std::array<cpu_set_t, 8> cores{};
    std::memset(cores.data(), 0xFF, sizeof cores);
    sched_setaffinity(0, sizeof cores, cores.data());
    if (sched_getaffinity(0, sizeof cores, cores.data()) == 0) {
      node.cores = CPU_COUNT_S(sizeof cores, cores.data());
    }
  };
  try {
    std::thread(survey).join();
  } catch (const std::system_error &) {
    node.cores = 0;  // With no room for one thread, there is none for a team.
  }
  return node;
}

bool is_left_to_ferry() {
  return thread_limit == 0 && omp_get_max_threads() == default_team;
}

// The region is never smaller than the caller's own. libgomp would end the threads that it left
// out, and their threadprivate data with them. Gives the number of threads that worked.
template <class Body>
int run_region(int threads, Barrier &gate, const Body &body) {
  femode_t callers;
  fegetmode(&callers);
  int size = 1;
#pragma omp parallel num_threads(std::max(threads, omp_get_max_threads()))
  if (const int rank = omp_get_thread_num(); rank < threads) {
    const int workers = std::min(threads, omp_get_num_threads());
    if (rank == 0) size = workers;
    femode_t own;
    fegetmode(&own);
    fesetmode(&callers);
    body(Member{.rank = rank, .size = workers, .gate = &gate});
    fesetmode(&own);
  }
  return size;
}

// The work is shared evenly, so one thread would take the leader's processor time for each worker.
void run_watched_region(int threads, const std::function<void(const Member &)> &body) {
  Time working{};
  Time waiting{};
  Barrier gate;
  gate.leaders_wait = &waiting;
  const Time start = read_clock(CLOCK_MONOTONIC);
  const int size = run_region(threads, gate, [&](const Member &member) {
    if (member.rank == 0) working -= read_clock(CLOCK_THREAD_CPUTIME_ID);
    body(member);
    if (member.rank == 0) working += read_clock(CLOCK_THREAD_CPUTIME_ID);
  });
  const Time end = read_clock(CLOCK_MONOTONIC);
  crowding.note(end, end - start, size * (working - waiting));
}
#endif

}  // namespace

void Barrier::wait(int64_t threads, bool is_leader) {
  const bool is_timed = is_leader && leaders_wait != nullptr;
  if (is_timed) *leaders_wait -= read_clock(CLOCK_THREAD_CPUTIME_ID);
  pass(threads);
  if (is_timed) *leaders_wait += read_clock(CLOCK_THREAD_CPUTIME_ID);
}

// Threads mostly arrive within microseconds of each other, and waking one from sleep takes longer.
void Barrier::pass(int64_t threads) {
  constexpr int busy_looks = 4000;
  constexpr int polite_looks = 1000;
  const uint32_t round = round_.load(std::memory_order_acquire);
  if (arrived_.fetch_add(1, std::memory_order_acq_rel) + 1 == threads) {
    arrived_.store(0, std::memory_order_relaxed);
    round_.store(round + 1);
    round_.notify_all();
    return;
  }
  for (int look = 0; look < busy_looks + polite_looks; ++look) {
    if (round_.load(std::memory_order_acquire) != round) return;
    if (look >= busy_looks) std::this_thread::yield();
  }
  round_.wait(round, std::memory_order_acquire);
}

void configure_teams([[maybe_unused]] const Threads &threads) {
#ifdef _OPENMP
  thread_limit = threads.limit;
  is_child = is_child || was_forked_without_exec();
  if (is_child || thread_limit > 0 || !toolkit::variable("OMP_NUM_THREADS").empty()) return;
  const Node node = survey_node();
  const int share = threads.cores.value_or(threads.ranks ? node.cores / *threads.ranks : 1);
  default_team = node.default_team;
  default_team_fits = default_team <= share;
  if (default_team_fits || default_team == 1) return;
  services().log(
      FERRY_LOG_INFO,
      fmt::format("the host takes one thread, because OpenMP's team of {} may not fit this "
                  "rank's share of the node. Set OMP_NUM_THREADS to use more.",
                  default_team)
          .c_str());
#endif
}

int team_size([[maybe_unused]] int64_t points) {
#ifdef _OPENMP
  if (points < 2 * points_per_thread || is_child || thread_limit == 1 || omp_in_parallel() != 0)
    return 1;
  if (is_left_to_ferry() &&
      (!default_team_fits || crowding.is_resting(read_clock(CLOCK_MONOTONIC))))
    return 1;
  const int64_t most = thread_limit > 0 ? thread_limit : omp_get_max_threads();
  return static_cast<int>(std::min(points / points_per_thread, most));
#else
  return 1;
#endif
}

void run_team([[maybe_unused]] int threads, const std::function<void(const Member &)> &body) {
#ifdef _OPENMP
  if (threads > 1 && is_left_to_ferry()) {
    run_watched_region(threads, body);
    return;
  }
  if (threads > 1) {
    Barrier gate;
    run_region(threads, gate, body);
    return;
  }
#endif
  body({});
}

}  // namespace ferry::host
