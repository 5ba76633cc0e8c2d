// The Hartree energy of a density in a Gaussian cube file, over MPI ranks on any mix of backends.
// Every rank reads the file, and transforms its own slab.
#include <ferry/mpi.h>
#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "poisson/coulomb.hpp"

namespace {

constexpr const char *usage = "usage: hartree_mpi [density.cube]";

// Rank 0 prints each rank's line, in order.
void print_each(const std::string &line, int rank, int ranks) {
  using Line = std::array<char, 1024>;
  Line own{};
  line.copy(own.data(), own.size() - 1);
  std::vector<Line> all(rank == 0 ? ranks : 0);
  MPI_Gather(own.data(), own.size(), MPI_CHAR, all.data(), own.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
  for (const Line &text : all) std::puts(text.data());
}

double own_energy(const Cube &cube, const Coulomb &coulomb, int rank) {
  const auto &n = coulomb.n();
  const std::vector<ferry::Miller> all = coulomb.whole_box();
  const ferry_pw_desc whole{.struct_size = sizeof whole,
                            .n = {n[0], n[1], n[2]},
                            .count = std::ssize(all),
                            .miller = all[0].data(),
                            .kind = FERRY_PW_REAL,
                            .flags = 0,
                            .padded_n = {}};
  ferry_mpi_desc share{};
  share.struct_size = sizeof share;
  std::ranges::copy(n, share.n);
  share.kind = FERRY_PW_REAL;
  std::vector<int32_t> owners(all.size());
  ferry::check(ferry_mpi_share(&whole, 1, MPI_COMM_WORLD, &share.first_plane, &share.plane_count,
                               owners.data()));
  std::vector<ferry::Miller> miller;
  for (size_t g = 0; g < all.size(); ++g) {
    if (owners[g] == rank) miller.push_back(all[g]);
  }
  share.count = std::ssize(miller);
  share.miller = miller.empty() ? nullptr : miller[0].data();

  ferry_mpi_plan *plan = nullptr;
  ferry::check(ferry_mpi_plan_create(&share, MPI_COMM_WORLD, &plan));
  const std::unique_ptr<ferry_mpi_plan, void (*)(ferry_mpi_plan *)> owner(plan,
                                                                          ferry_mpi_plan_destroy);
  std::vector<ferry::Complex> coefficients(miller.size());
  ferry::check(ferry_mpi_forward(plan, cube.values.data() + (share.first_plane * n[0] * n[1]),
                                 coefficients.data(), 1 / coulomb.points(), nullptr));
  return coulomb.apply(miller, coefficients);
}

// Returns whether the step worked on every rank. The first rank that failed says why.
template <class Step>
bool on_all_ranks(int rank, int ranks, const Step &step) {
  std::string error;
  try {
    step();
  } catch (const std::exception &failure) {
    error = failure.what();
  }
  int first = error.empty() ? ranks : rank;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first == rank) std::fprintf(stderr, "hartree_mpi: %s\n", error.c_str());
  return first == ranks;
}

bool run(std::span<char *> arguments, int rank, int ranks) {
  Cube cube;
  std::unique_ptr<Coulomb> coulomb;
  int32_t device = 0;
  const auto prepare = [&] {
    if (arguments.size() > 1 || (!arguments.empty() && *arguments[0] == '-')) {
      throw std::runtime_error(
          fmt::format("unexpected argument {:?}.\n{}", std::string_view(arguments.back()), usage));
    }
    ferry::check(ferry_device_get(&device));
    cube = read_cube(arguments.empty() ? BUNDLED_DENSITY : arguments[0]);
    coulomb = std::make_unique<Coulomb>(cube);
  };
  if (!on_all_ranks(rank, ranks, prepare)) return false;
  print_each(fmt::format("Rank {}: {}, device {}", rank, ferry::backend_name(), device), rank,
             ranks);
  return on_all_ranks(rank, ranks, [&] {
    double energy = own_energy(cube, *coulomb, rank);
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) print_energy(energy);
  });
}

}  // namespace

int main(int argc, char **argv) try {
  if (argc == 2 && std::string_view(argv[1]) == "--help") return std::puts(usage) < 0 ? 1 : 0;
  int threading = 0;
  int rank = 0;
  int ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool worked = run(std::span(argv, argc).subspan(1), rank, ranks);
  MPI_Finalize();
  return worked ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "hartree_mpi: %s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
