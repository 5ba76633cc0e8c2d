// vpsi.cpp, with the grid and the G list shared among MPI ranks.

#include <cmath>
#include <cstdio>
#include <ferry/mpi.hpp>
#include <numbers>
#include <vector>

int main(int argc, char **argv) try {
  constexpr int n = 16, points = n * n * n;
  int threading = 0, rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  std::vector<ferry::Miller> all;
  for (int l = -3; l <= 3; ++l)
    for (int k = -3; k <= 3; ++k)
      for (int h = -3; h <= 3; ++h)
        if (h * h + k * k + l * l <= 9) all.push_back({h, k, l});

  // 1. ferry proposes this rank's planes, and an owner for each G.
  const ferry_pw_desc whole{.struct_size = sizeof whole,
                            .n = {n, n, n},
                            .count = std::ssize(all),
                            .miller = all[0].data(),
                            .kind = FERRY_PW_COMPLEX,
                            .flags = 0,
                            .padded_n = {}};
  int64_t first_plane = 0, plane_count = 0;
  std::vector<int32_t> owners(all.size());
  ferry::check(
      ferry_mpi_share(&whole, 1, MPI_COMM_WORLD, &first_plane, &plane_count, owners.data()));

  // 2. Each rank fills only its own share.
  std::vector<ferry::Miller> miller;
  std::vector<ferry::Complex> psi;
  for (size_t g = 0; g < all.size(); ++g) {
    if (owners[g] != rank) continue;
    miller.push_back(all[g]);
    psi.emplace_back(all[g] == ferry::Miller{0, 1, 0} ? 1 : 0);
  }
  std::vector<double> v;
  for (int z = first_plane; z < first_plane + plane_count; ++z)
    for (int y = 0; y < n; ++y)
      for (int x = 0; x < n; ++x) v.push_back(2 * std::cos(2 * std::numbers::pi * (x + 2 * z) / n));

  // 3. All ranks make the plan together, and apply the potential together.
  const ferry::MpiPlan plan({n, n, n}, {first_plane, plane_count}, miller, FERRY_PW_COMPLEX,
                            MPI_COMM_WORLD);
  std::vector<ferry::Complex> v_psi(miller.size());
  plan.apply({.input = psi, .output = v_psi, .potential = v}, 1.0 / points);

  std::printf("%zu plane waves on %s\n", miller.size(), ferry::backend_name().c_str());
  for (size_t g = 0; g < miller.size(); ++g) {
    const auto [h, k, l] = miller[g];
    if (std::abs(v_psi[g]) > 1e-12) std::printf("G = %d %d %d: %.6f\n", h, k, l, v_psi[g].real());
  }
  MPI_Finalize();
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
