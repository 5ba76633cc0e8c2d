// What the ranks of a node share, what crosses between nodes, and what each rank holds and
// computes.
#ifdef _OPENMP
#include <omp.h>
#endif

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <set>

#include "mpi/watch.hpp"

using namespace ferry::test;

namespace {

// Four on each node, or on a small job two.
int in_blocks(int rank) {
  return rank / (world().size > 8 ? 4 : 2);
}
int in_turns(int rank) {
  return rank % (world().size > 8 ? 4 : 2);
}

// The potential is 2, and band b is b + 1 at G = 0 and at one other G, so its density is known.
struct Job {
  Job(int64_t bands, MPI_Comm comm, const Dims &n = {24, 20, 32}, double radius = 0.25)
      : p(Problem::proposed(n, sphere(n, radius, 0), FERRY_PW_COMPLEX)),
        plan(n, {p.first_plane, p.plane_count}, p.mine, p.kind, comm, FERRY_ON_HOST),
        count(bands) {
    for (size_t at = 0; at < input.size(); ++at) {
      const Miller &g = p.mine[at % p.mine.size()];
      const size_t band = at / p.mine.size();
      if (g == Miller{0, 0, 0} || g == Miller{0, 0, 1}) input[at] = static_cast<double>(band + 1);
    }
  }

  void apply() {
    plan.apply({.count = count, .input = input, .output = output, .potential = potential},
               1 / static_cast<double>(points(p.n)));
    CHECK(rms_difference(output, scaled(input, 2)) <= tolerance * static_cast<double>(count));
  }
  void add_density() {
    std::vector<double> density(p.slab_points());
    plan.add_density({.count = count, .input = input, .density = density},
                     6 / static_cast<double>(count * (count + 1) * ((2 * count) + 1)));
    Values expected;
    for (int64_t at = 0; at < p.slab_points(); ++at) {
      const int64_t z = p.first_plane + (at / (p.n[0] * p.n[1]));
      expected.emplace_back(
          2 + (2 * std::cos(2 * M_PI * static_cast<double>(z) / static_cast<double>(p.n[2]))));
    }
    CHECK(rms_difference({density.begin(), density.end()}, expected) <= 4 * tolerance);
  }
  // The kernel is 1.
  Values exchange(bool with_itself, const std::vector<double> &weights) {
    const std::vector<double> kernel(p.mine.size(), 1);
    double squares = 0;
    for (int64_t j = 0; j < count; ++j)
      squares += weights[j] * static_cast<double>((j + 1) * (j + 1));
    const auto size = static_cast<double>(points(p.n));
    ferry::ExchangeArgsFor<ferry::MpiPlan> args{.count = count,
                                                .input = input,
                                                .output = output,
                                                .band_plan = &plan,
                                                .weights = weights,
                                                .kernel = kernel,
                                                .with_itself = with_itself};
    if (!with_itself) args.orbital_count = count, args.orbitals = input, args.orbital_plan = &plan;
    plan.exchange(args, 1 / (size * size * squares));
    // The product of 2 + 2 cos z and 1 + exp(iz) has the coefficients 1, 3, 3 and 1.
    Values expected(output.size());
    for (size_t at = 0; at < expected.size(); ++at) {
      const auto [h, k, l] = p.mine[at % p.mine.size()];
      const size_t band = at / p.mine.size();
      if (h == 0 && k == 0 && l >= -1 && l <= 2)
        expected[at] = static_cast<double>(band + 1) * (l == 0 || l == 1 ? 3 : 1);
    }
    CHECK(rms_difference(output, expected) <= tolerance * static_cast<double>(count));
    return output;
  }

  Problem p;
  ferry::MpiPlan plan;
  int64_t count;
  Values input = Values(count * p.mine.size());
  Values output = Values(input.size());
  std::vector<double> potential = std::vector<double>(p.slab_points(), 2);
};

int64_t on_this_node(int64_t value) {
  std::vector<int64_t> sums(world().size);
  sums[node_of(world().rank)] = value;
  PMPI_Allreduce(MPI_IN_PLACE, sums.data(), world().size, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  return sums[node_of(world().rank)];
}

}  // namespace

// A node must get every point of the grid, and every coefficient of its bands, that it does not
// hold.
TEST_CASE("no more bytes cross between nodes than must", "[mpi][several][nodes]") {
  const Setting bands = on_schedule("bands");
  const Cluster cluster(GENERATE(as<int (*)(int)>{}, in_blocks, in_turns));
  Job job(world().size, cluster.comm);
  const int64_t ranks = on_this_node(1);
  const int64_t far_vectors = std::ssize(job.p.whole) - on_this_node(std::ssize(job.p.mine));
  const int64_t far_points = points(job.p.n) - on_this_node(job.p.slab_points());
  const bool is_first =
      on_this_node(int64_t{1} << world().rank) % (int64_t{1} << world().rank) == 0;
  const int64_t lists = on_all_ranks(is_first ? 16 * ranks * far_vectors : 0);
  const int64_t grid = on_all_ranks(is_first ? 8 * far_points : 0);
  const int64_t miller = on_all_ranks(is_first ? 12 * far_vectors : 0);
  watch = {};
  job.apply();
  CHECK(on_all_ranks(watch.bytes_between_nodes) == miller + (2 * lists) + grid);
  const bool has_windows = on_all_ranks(ranks - 1) > 0;
  CHECK(on_this_node(watch.window_bytes) == (has_windows ? 8 * points(job.p.n) : 0));
  watch = {};
  job.apply();
  CHECK(on_all_ranks(watch.bytes_between_nodes) == (2 * lists) + grid);
  if (world().size > 8) CHECK(watch.bytes_allocated < 8 * points(job.p.n));
  watch = {};
  job.add_density();
  CHECK(on_all_ranks(watch.bytes_between_nodes) == lists + grid);
}

TEST_CASE("planes and bands are spread over the nodes", "[.nodes]") {
  const Setting bands = on_schedule("bands");
  const Cluster cluster(in_blocks);
  Job job(world().size / 4, cluster.comm, {8, 8, world().size / 2});
  const ferry_pw_desc whole = job.p.whole_desc();
  Problem shared = job.p;
  require_success(ferry_mpi_share(&whole, 1, cluster.comm, &shared.first_plane, &shared.plane_count,
                                  shared.owners.data()));
  CHECK(on_this_node(shared.plane_count) == 2);
  watch = {};
  job.apply();
  CHECK(on_this_node(watch.serial_fields) == 1);
}

TEST_CASE("ranks fall back together where shared memory fails", "[mpi][several]") {
  const Setting bands = on_schedule("bands");
  const std::string failure =
      GENERATE("statvfs", "MPI_Win_shared_query", "MPI_Win_allocate_shared");
  const Cluster cluster(in_blocks);
  Job job(int64_t{2} * world().size, cluster.comm);
  // MPI's own failure is one of the whole node.
  const bool fails =
      failure == "MPI_Win_allocate_shared" ? in_blocks(world().rank) == 0 : is_culprit();
  watch = {.failing = fails ? failure : ""};
  for (int call = 0; call < 2; ++call) job.apply(), job.add_density();
  CHECK(watch.failing.empty());
  CHECK(watch.serial_fields == 8);
  CHECK(watch.window_bytes <= 8 * points(job.p.n));
  watch = {};
  job.apply();
  CHECK(watch.bytes_sent >= 8 * job.p.slab_points() * (world().size - 1));
}

// A sanitizer maps memory of its own at any time.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("a rank that cannot map the window keeps none waiting", "[mpi][several]") {
  const Setting bands = on_schedule("bands");
  const Cluster cluster(in_blocks);
  Job job(1, cluster.comm, {64, 64, 128}, 0.02);
  rlimit usual{};
  getrlimit(RLIMIT_AS, &usual);
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  // The window would take 4 MiB. This rank has no band.
  const rlimit tight{(pages * getpagesize()) + (3 << 20), usual.rlim_max};
  if (world().rank == 1) setrlimit(RLIMIT_AS, &tight);
  watch = {};
  job.apply();
  setrlimit(RLIMIT_AS, &usual);
  CHECK(watch.windows == 0);
}
#endif

TEST_CASE("plans may be destroyed in any order, and after their communicator", "[mpi][several]") {
  const Setting bands = on_schedule("bands");
  watch = {};
  std::array<std::optional<Cluster>, 2> clusters;
  std::array<std::unique_ptr<Job>, 2> jobs;
  for (const int i : {0, 1}) {
    jobs.at(i) = std::make_unique<Job>(4, clusters.at(i).emplace(in_blocks).comm);
    jobs.at(i)->apply();
  }
  CHECK(watch.windows == 2);
  for (std::optional<Cluster> &cluster : clusters) cluster.reset();
  CHECK(watch.windows == 0);
  for (const auto &job : jobs) job->add_density();
  jobs.at(world().rank % 2).reset();
  on_all_ranks(0);
}

TEST_CASE("a plan may be destroyed after MPI_Finalize", "[.finalize]") {
  const Setting bands = on_schedule("bands");
  MPI_Comm kept = MPI_COMM_NULL;
  world();
  PMPI_Comm_dup(MPI_COMM_WORLD, &kept);
  std::array jobs{Job(4, MPI_COMM_WORLD), Job(4, kept)};
  for (Job &job : jobs) job.apply();
  CHECK(watch.windows == 2);
  CHECK(MPI_Finalize() == MPI_SUCCESS);
}

TEST_CASE("an exchange shares out each pair once, and evenly", "[mpi][several][nodes]") {
  const Cluster cluster(in_blocks);
  const int64_t bands = int64_t{world().size > 8 ? 2 : 6} * world().size;
  Job job(bands, cluster.comm, {12, 10, 16});
  std::vector<double> weights(bands, 0.5);
  for (const bool with_itself : {false, true}) {
    watch = {};
    const Values first = job.exchange(with_itself, weights);
    const int64_t pairs = with_itself ? bands * (bands + 1) / 2 : bands * bands;
    CHECK(on_all_ranks(watch.serial_pairs) == pairs);
    CHECK(watch.serial_pairs * world().size <=
          (with_itself ? 1.25 : 1) * static_cast<double>(pairs));
    CHECK(job.exchange(with_itself, weights) == first);
  }
  for (int64_t j = 0; j < bands; j += 2) weights[j] = 0;
  watch = {};
  job.exchange(false, weights);
  CHECK(on_all_ranks(watch.serial_pairs) == bands * bands / 2);
  job.exchange(true, weights);
}

TEST_CASE("a call stays within FERRY_MPI_BAND_MEMORY, by smaller rounds or on slabs",
          "[mpi][several]") {
  const Cluster cluster(in_blocks);
  Job job(int64_t{4} * world().size, cluster.comm, {20, 20, 24}, 0.3);
  const std::vector<double> weights(job.count, 1);
  const std::array<std::function<void()>, 4> calls{[&] { job.apply(); }, [&] { job.add_density(); },
                                                   [&] { job.exchange(false, weights); },
                                                   [&] { job.exchange(true, weights); }};
  const Setting bands = on_schedule("bands");
  std::set<bool> schedules;
  for (const int64_t bound : {100 << 10, 1 << 20, 2 << 20, 4 << 20, 8 << 20}) {
    for (const auto &call : calls) {
      // The ranks' bounds may differ.
      const Setting setting("FERRY_MPI_BAND_MEMORY",
                            is_culprit() ? std::to_string(bound).c_str() : "");
      call();
      const Setting on_all("FERRY_MPI_BAND_MEMORY", std::to_string(bound).c_str());
      require_success(ferry_pool_trim());
      const uint64_t before = pool_stats(FERRY_MEMORY_HOST).held;
      watch = {};
      call();
      const bool is_whole = on_all_ranks(watch.serial_fields + watch.serial_pairs) > 0;
      CAPTURE(bound, &call - calls.data());
      if (is_whole) CHECK(pool_stats(FERRY_MEMORY_HOST).held <= before + bound);
      schedules.insert(is_whole);
    }
  }
  CHECK(schedules.size() == 2);
}

#ifdef _OPENMP
TEST_CASE("host ranks with different teams share by their speed", "[mpi][several]") {
  const int team = omp_get_max_threads();
  omp_set_num_threads(is_culprit() ? team : team + 1);
  const int64_t others = world().size - 1;
  Job job((12 * others) + 4, MPI_COMM_WORLD, {10, 10, 18});
  omp_set_num_threads(team);
  const std::vector<double> weights(job.count, 1);
  watch = {.nanoseconds_for_field = is_culprit() ? 3000 : 1000};
  job.apply();
  job.exchange(false, weights);
  watch.serial_fields = watch.serial_pairs = 0;
  job.apply();
  job.exchange(false, weights);
  CHECK(watch.serial_fields == (is_culprit() ? 4 : 12));
  CHECK(std::abs((static_cast<double>(watch.serial_pairs) /
                  static_cast<double>(job.count * watch.serial_fields)) -
                 1) < 0.25);
  watch = {};
}
#endif
