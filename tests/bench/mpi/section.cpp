// Distributed round trips with one thread on each rank. A time is the slowest rank's.
#include <fmt/format.h>
#include <omp.h>

#include <cstdio>

#include "bench/mpi/slab.hpp"
#include "bench/sections.hpp"

namespace ferry::bench {
namespace {

int rank = 0;

double greatest(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

Contender ferry_trip(Slab &s, int32_t kind) {
  const ferry_mpi_desc desc{sizeof desc,
                            {s.n[0], s.n[1], s.n[2]},
                            s.first_plane,
                            s.planes,
                            s.count(),
                            detail::flatten<3>(s.list),
                            kind,
                            0,
                            {},
                            0,
                            0};
  ferry_mpi_plan *made = nullptr;
  check(ferry_mpi_plan_create(&desc, MPI_COMM_WORLD, &made));
  const std::shared_ptr<ferry_mpi_plan> plan(made, ferry_mpi_plan_destroy);
  const int64_t points = s.n[0] * s.n[1] * s.planes;
  return {"ferry", [=, &s] {
            check(ferry_mpi_forward_many(plan.get(), s.batch, s.grid(0), points, s.coefficients(0),
                                         s.count(), s.scale(), nullptr));
            check(ferry_mpi_backward_many(plan.get(), s.batch, s.coefficients(0), s.count(),
                                          s.grid(0), points, 1, nullptr));
          }};
}

Seconds time_case(const Workload &workload, const Dims &n, const Options &options) {
  const GList whole = workload.list(n);
  Slab slab = propose(workload, n, whole);
  const test::Values noise = test::white_noise(test::points(n), 1, slab.real);
  const test::Values spectrum = test::reference_dft(noise, n, test::forward_sign);
  test::Values listed;
  for (const test::Miller &g : whole)
    listed.push_back(spectrum[test::cell_of(g, n)] * slab.scale());
  const test::Values result = test::expected_grid(listed, n, whole, workload.kind, 1).values;

  check(ferry_finalize());
  const double before = allocated_bytes();
  Contenders contenders{ferry_trip(slab, workload.kind)};
  slab.verify(contenders[0], noise, spectrum, result);
  const double held = greatest(allocated_and_pooled_bytes() - before);
  if (!options.peers) fmt::print("{:7.2f} MiB of plan and scratch on a rank: ", held / (1 << 20));

  if (options.peers) add_spfft_mpi(contenders, slab);
  const size_t on_these_shares = contenders.size();
  const auto padded = options.peers ? add_fftw_mpi(contenders, workload, n, whole) : nullptr;
  for (size_t i = 1; i < contenders.size(); ++i) {
    (i < on_these_shares ? slab : *padded).verify(contenders[i], noise, spectrum, result);
  }
  return race(contenders, options.rounds);
}

}  // namespace

Slab propose(const Workload &workload, const Dims &n, const GList &whole) {
  const ferry_pw_desc desc{
      sizeof desc, {n[0], n[1], n[2]}, std::ssize(whole), whole[0].data(), workload.kind, 0, {}};
  std::vector<int32_t> owners(whole.size());
  int64_t first = 0;
  int64_t planes = 0;
  check(ferry_mpi_share(&desc, 1, MPI_COMM_WORLD, &first, &planes, owners.data()));
  GList own;
  for (size_t g = 0; g < whole.size(); ++g) {
    if (owners[g] == rank) own.push_back(whole[g]);
  }
  return {workload, n, first, planes, n[0] * (workload.kind == FERRY_PW_COMPLEX ? 2 : 1), 0, own};
}

void start_mpi() {
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 0 && std::freopen("/dev/null", "w", stdout) == nullptr) std::abort();
  combine_times = greatest;
}

std::vector<Row> time_mpi(const Options &options) {
  omp_set_num_threads(1);
  std::vector<Row> rows;
  for_each_case(options, [&](const Workload &workload, const Dims &n) {
    if (workload.name == "box") return;
    add_row(rows, workload.name, to_string(n), 1, time_case(workload, n, options));
  });
  MPI_Finalize();
  return rows;
}

}  // namespace ferry::bench
