#include "host/team.hpp"

#include <pthread.h>

#include <thread>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace ferry::host {
namespace {

// Less than this is done before another thread has woken.
[[maybe_unused]] constexpr int64_t points_per_thread = 8192;

int32_t thread_limit = 0;
bool is_child = false;

// From the moment of loading: the parent may have used OpenMP itself, and forked before any call.
[[gnu::constructor]] void watch_for_fork() {
  pthread_atfork(nullptr, nullptr, [] { is_child = true; });
}

}  // namespace

// Threads mostly arrive within microseconds of each other, and waking one from sleep takes longer.
void Barrier::wait(int64_t threads) {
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

void configure_teams(int32_t most_threads) {
  thread_limit = most_threads;
}

int team_size([[maybe_unused]] int64_t points) {
#ifdef _OPENMP
  if (is_child || thread_limit == 1 || omp_in_parallel() != 0) return 1;
  const int64_t most = thread_limit > 0 ? thread_limit : omp_get_max_threads();
  return static_cast<int>(std::clamp<int64_t>(points / points_per_thread, 1, most));
#else
  return 1;
#endif
}

// The region is never smaller than the caller's own. libgomp would end the threads that it left
// out, and their threadprivate data with them.
void run_team([[maybe_unused]] int threads, const std::function<void(const Member &)> &body) {
#ifdef _OPENMP
  if (threads > 1) {
    Barrier gate;
#pragma omp parallel num_threads(std::max(threads, omp_get_max_threads()))
    if (const int rank = omp_get_thread_num(); rank < threads) {
      body({.rank = rank, .size = std::min(threads, omp_get_num_threads()), .gate = &gate});
    }
    return;
  }
#endif
  body({});
}

}  // namespace ferry::host
