// How many threads the host takes, and what they inherit.
#include <dlfcn.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <ferry/ferry.hpp>
#include <thread>

#include "host/crowding.hpp"
#include "support/catch.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

using namespace ferry::test;
using namespace std::chrono_literals;

namespace {

// Large enough for a team.
std::vector<ferry::Complex> transform_noise() {
  constexpr int64_t n = 48;
  std::vector<ferry::Complex> values(n * n * n);
  for (size_t at = 0; at < values.size(); ++at) values[at] = static_cast<double>(at * at % 1009);
  ferry::FftPlan({n, n, n}, FERRY_FFT_COMPLEX).forward(values, values);
  return values;
}

int64_t threads_in_process() {
  const std::filesystem::directory_iterator tasks("/proc/self/task");
  return std::distance(begin(tasks), end(tasks));
}

int cores_in_reach() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return CPU_COUNT(&cores);
}

}  // namespace

TEST_CASE("a team that loses time rests, and is tried again", "[lifecycle]") {
  ferry::host::Crowding crowding;
  // One interruption among good regions is forgiven.
  for (int region = 0; region < 100; ++region) crowding.note(1s, region == 50 ? 10ms : 1ms, 2ms);
  CHECK(!crowding.is_resting(1s));
  // From then on each region takes a slice of the scheduler's, for work of a fifth of a
  // millisecond.
  std::chrono::nanoseconds now = 1s;
  int64_t calls = 0;
  for (; now < 11s; ++calls) {
    const bool is_alone = crowding.is_resting(now);
    now += is_alone ? 200us : 4ms;
    if (!is_alone) crowding.note(now, 4ms, 200us);
  }
  CHECK(calls > 0.95 * (10s / 200us));
  CHECK(!crowding.is_resting(now + 1s));
}

TEST_CASE("children of fork finalize while other threads hold every lock", "[.]") {
  ferry::Mirror<char> mirror(1);
  std::atomic<bool> is_done = false;
  const std::array<std::function<void()>, 3> uses{
      [] { ferry_pool_trim(); },
      [&] { mirror.resize(0), mirror.resize(1 << 16), mirror.upload(0, 0); },
      [] { ferry_report([](auto...) {}, nullptr); }};
  std::vector<std::jthread> threads;
  threads.reserve(uses.size());
  for (const auto &use : uses) {
    threads.emplace_back([&] {
      while (!is_done) use();
    });
  }
  int status = 0;
  for (int round = 0; round < 300 && status == 0; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      for (const auto &use : uses) use();
      _exit(ferry_finalize());
    }
    waitpid(child, &status, 0);
  }
  is_done = true;
  CHECK(status == 0);
}

#ifndef FERRY_SANITIZED
TEST_CASE("no lock is lost to a fork", "[lifecycle]") {
  require_clean(run_hidden("children of fork finalize while other threads hold every lock"));
}
#endif

#ifdef _OPENMP
TEST_CASE("count the threads", "[.]") {
  if (const char *wanted = std::getenv("TEST_TEAM")) omp_set_num_threads(std::stoi(wanted));
  REQUIRE(!transform_noise().empty());
  // The thread that ferry made to survey the node may linger for a moment after its end.
  std::this_thread::sleep_for(20ms);
  std::printf("threads: %d\n", static_cast<int>(threads_in_process()));
}

TEST_CASE("a rank takes the team only if it fits its share of the node", "[lifecycle]") {
  const auto threads_under = [](const Environment &settings) {
    return number_after(run_hidden("count the threads", settings), "threads: ");
  };
  const int cores = cores_in_reach();
  const std::string crowd = std::to_string(std::thread::hardware_concurrency());
  CHECK(threads_under({}) == cores);
  const std::map<std::string, std::string> launchers{
      {"LOCAL_RANK", "LOCAL_WORLD_SIZE"},
      {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
      {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
      {"MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_LOCAL_SIZE"},
      {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
      {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
      {"FLUX_TASK_LOCAL_ID", "FLUX_JOB_SIZE"},
      {"JSM_NAMESPACE_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_SIZE"},
      {"PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"},
      {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"}};
  for (const auto &[rank, size] : launchers) {
    CAPTURE(rank);
    CHECK(threads_under({{rank, "0"}, {size, "1"}, {"FLUX_JOB_NNODES", "1"}}) == cores);
    CHECK(threads_under({{rank, "0"}, {size, crowd}, {"FLUX_JOB_NNODES", "1"}}) == 1);
    CHECK(threads_under({{rank, "0"}}) == 1);
  }
  const auto on_slurm_node = [&](const char *node) {
    return threads_under({{"SLURM_LOCALID", "0"},
                          {"SLURM_NODEID", node},
                          {"SLURM_STEP_TASKS_PER_NODE", crowd + "(x2),1"}});
  };
  CHECK(on_slurm_node("1") == 1);
  CHECK(on_slurm_node("2") == cores);
  CHECK(threads_under({{"SLURM_LOCALID", "0"}, {"SLURM_CPUS_PER_TASK", crowd}}) == cores);
  Environment crays_srun{{"PALS_LOCAL_RANKID", "0"},
                         {"PMI_LOCAL_SIZE", "1"},
                         {"SLURM_LOCALID", "0"},
                         {"SLURM_STEP_ID", "0"}};
  CHECK(threads_under(crays_srun) == cores);
  crays_srun["PMI_LOCAL_SIZE"] = crowd;
  CHECK(threads_under(crays_srun) == 1);
  crays_srun["SLURM_CPUS_PER_TASK"] = crowd;
  CHECK(threads_under(crays_srun) == cores);
  CHECK(threads_under({{"SLURM_LOCALID", "0"}, {"SLURM_JOB_ID", "7"}}) == cores);
  CHECK(threads_under({{"PMIX_RANK", "0"}}) == 1);
  CHECK(threads_under({{"PMIX_RANK", "0"}, {"OMPI_MCA_ess", "singleton"}}) == cores);

  // A setting is obeyed.
  const std::string more = std::to_string(cores + 1);
  for (const char *setting : {"FERRY_THREADS", "OMP_NUM_THREADS", "TEST_TEAM"}) {
    CHECK(threads_under({{"PMIX_RANK", "0"}, {setting, more}}) == cores + 1);
  }
}

TEST_CASE("a child that loads ferry after the fork does not hang", "[lifecycle]") {
  require_clean(run({built("tests/lifecycle/late_loader"), built("core/libferry.so")},
                    {{"OMP_NUM_THREADS", "2"}}));
}

TEST_CASE("workers take the caller's rounding, and keep their own afterwards", "[lifecycle]") {
  const auto on_threads = [](int threads) {
    omp_set_num_threads(threads);
    return transform_noise();
  };
  const std::vector<ferry::Complex> nearest = on_threads(3);
  std::fesetround(FE_UPWARD);
  const std::vector<ferry::Complex> upward = on_threads(1);
  const bool agrees = on_threads(3) == upward;
  int changed = 0;
#pragma omp parallel reduction(+ : changed)
  changed += std::fegetround() == FE_UPWARD ? 1 : 0;
  std::fesetround(FE_TONEAREST);
  CHECK((agrees && upward != nearest));
#ifndef __clang__  // LLVM's runtime passes the modes on by itself.
  CHECK(changed == 1);
#endif
}
#endif
