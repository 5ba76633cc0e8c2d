#include <algorithm>
#include <random>

#include "mpi/watch.hpp"
#include "mpi/world.hpp"

using namespace ferry::test;

namespace {

constexpr std::array<int32_t, 3> kinds{FERRY_PW_REAL, FERRY_PW_REAL_HALF, FERRY_PW_COMPLEX};

GList suited(const GList &list, const Dims &n, int32_t kind) {
  return kind == FERRY_PW_REAL_HALF ? first_of_each_pair(list, n) : list;
}

}  // namespace

TEST_CASE("uneven and empty shares give the serial result", "[mpi][defaults]") {
  const Setting slabs = on_schedule("slabs");
  std::mt19937_64 random(1);
  for (uint64_t seed = 0; seed < 36; ++seed) {
    Dims n{};
    for (int64_t &length : n) length = 1 + static_cast<int64_t>(random() % 14);
    const int32_t kind = kinds[seed % 3];
    const GList list = random_cells(n, seed % 4 == 0 ? 1 : 0.3, seed);
    const Problem p = Problem::scattered(n, suited(list, n, kind), kind, seed);
    check_transforms(p, p.plan().get(), seed, std::array{1, 3, 1, 0, 2}[seed % 5]);
  }
}

TEST_CASE("proposed shares give the serial result, with more ranks than planes too", "[mpi]") {
  uint64_t seed = 0;
  for (const int32_t kind : kinds) {
    for (const Dims &n : {Dims{20, 27, 25}, Dims{9, 8, 2}, Dims{5, 6, 1}}) {
      const GList list = n[2] > 2 ? sphere(n, 0.4, 0) : whole_box(n);
      const Problem p = Problem::proposed(n, suited(list, n, kind), kind);
      check_transforms(p, p.plan().get(), ++seed);
    }
  }
}

TEST_CASE("with no G vectors backward writes zeros, and an empty grid succeeds", "[mpi]") {
  const Problem p = Problem::proposed({4, 5, 6}, {}, FERRY_PW_REAL);
  std::vector<double> slab(p.slab_points(), 7);
  require_success(ferry_mpi_backward(p.plan().get(), nullptr, slab.data(), 1, nullptr));
  CHECK(std::ranges::count(slab, 0) == p.slab_points());
  for (const Dims &n : {Dims{0, 5, 6}, Dims{4, 5, 0}}) {
    const OwnedPlan plan = Problem::proposed(n, {}, FERRY_PW_COMPLEX).plan();
    CHECK(ferry_mpi_forward(plan.get(), nullptr, nullptr, 1, nullptr) == FERRY_SUCCESS);
  }
}

TEST_CASE("a batch shares transposes, up to a bound on their size", "[mpi]") {
  const Setting slabs = on_schedule("slabs");
  const Dims small{12, 12, 12};
  const Problem few = Problem::proposed(small, sphere(small, 0.25, 0), FERRY_PW_COMPLEX);
  watch = {};
  check_transforms(few, few.plan().get(), 1, 16);
  CHECK(watch.transposes == 2);

  // Rank 0 has everything, so 9 fields take over 1 MiB and 2 take less, on any number of ranks.
  const Dims large{24, 24, 24};
  const Problem many =
      Problem::proposed(large, whole_box(large), FERRY_PW_COMPLEX, world().rank == 0 ? 1 : 0);
  watch = {};
  check_transforms(many, many.plan().get(), 2, 9);
  CHECK(watch.transposes == int64_t{2} * 3);
  // A call agrees twice, whatever its rounds.
  const OwnedPlan plan = many.plan();
  watch = {};
  check_transforms(many, plan.get(), 2, 9);
  CHECK(watch.agreements == int64_t{2} * 2);
}

// With derived datatypes, Open MPI 4.1.4 gets the first of these wrong on two ranks.
TEST_CASE("batches whose messages MPI sends in several fragments", "[mpi]") {
  for (const Dims &n : {Dims{45, 54, 60}, Dims{50, 36, 41}}) {
    const Problem p = Problem::proposed(n, positive_half(sphere(n, 0.25, 0)), FERRY_PW_REAL_HALF);
    check_transforms(p, p.plan().get(), 4, 3);
  }
}

TEST_CASE("device memory goes to MPI only if it is GPU-aware", "[mpi]") {
  const Setting slabs = on_schedule("slabs");
  const Dims n{10, 12, 9};
  const Problem p = Problem::proposed(n, whole_box(n), FERRY_PW_REAL);
  for (const std::string setting : {"", "off", " ON"}) {
    setenv("FERRY_MPI_GPU_AWARE", setting.c_str(), 1);
    watch = {};
    const OwnedPlan plan = p.plan();
    ferry::Buffer<Complex> list(p.mine.size(), FERRY_MEMORY_DEVICE);
    Values host_list(p.mine.size());
    std::vector<double> slab(p.slab_points());
    require_success(ferry_mpi_forward(plan.get(), slab.data(), list.data(), 1, nullptr));
    require_success(ferry_mpi_backward(plan.get(), list.data(), slab.data(), 1, nullptr));
    // A call on host arrays keeps clear of the device.
    require_success(ferry_mpi_forward(plan.get(), slab.data(), host_list.data(), 1, nullptr));
    CHECK(watch.device_transposes == (setting == " ON" && ferry::device_api() == "sim" ? 2 : 0));
    check_transforms(p, plan.get(), 3, 2);
  }
  unsetenv("FERRY_MPI_GPU_AWARE");
}

TEST_CASE("plans share one duplicate of a communicator, and may outlive it", "[mpi]") {
  const Dims n{6, 7, 8};
  const Problem p = Problem::proposed(n, whole_box(n), FERRY_PW_COMPLEX);
  MPI_Comm comm = MPI_COMM_NULL;
  PMPI_Comm_dup(MPI_COMM_WORLD, &comm);
  watch = {};
  std::vector<OwnedPlan> plans(5);
  for (OwnedPlan &plan : plans) plan = p.plan(comm);
  plans.clear();
  plans.push_back(p.plan(comm));
  CHECK(watch.duplicates == 1);
  PMPI_Comm_free(&comm);
  check_transforms(p, plans[0].get(), 4);
  CHECK(watch.frees == 0);
  plans.clear();
  CHECK(watch.frees == 2);  // the duplicate, and its node
}

TEST_CASE("shares follow the weights", "[mpi]") {
  const Dims n{40, 40, 60};
  const GList list = positive_half(sphere(n, 0.5, -1));
  const auto [rank, size] = world();
  const Problem p = Problem::proposed(n, list, FERRY_PW_REAL_HALF, 1 + (3 * rank));
  const double share = (1 + (3.0 * rank)) / (size + (1.5 * size * (size - 1)));
  CHECK(std::abs(static_cast<double>(p.plane_count) - (share * 60)) < 1.5);
  CHECK(std::abs((static_cast<double>(p.mine.size()) / static_cast<double>(list.size()) / share) -
                 1) < 0.08);
}

TEST_CASE("ranks on one node spread over its devices", "[mpi]") {
  int32_t count = 0;
  int32_t device = -1;
  require_success(ferry_device_count(&count));
  require_success(ferry_device_get(&device));
  CHECK(device == world().rank % count);
}

TEST_CASE("pool statistics are reduced over the ranks", "[mpi]") {
  const uint64_t size = world().size;
  const ferry::Buffer<char> block((world().rank + 1) * size_t{1000}, FERRY_MEMORY_UNIFIED);
  ferry_pool_stats most{};
  ferry_pool_stats total{};
  most.struct_size = total.struct_size = sizeof most;
  require_success(ferry_mpi_pool_stats_get(FERRY_MEMORY_UNIFIED, MPI_COMM_WORLD, &most,
                                           world().rank == 0 ? &total : nullptr));
  CHECK(most.in_use == 1000 * size);
  CHECK(total.in_use == (world().rank == 0 ? 500 * size * (size + 1) : 0));
}

TEST_CASE("a message of over 2^31 bytes", "[.large]") {
  REQUIRE(world().size == 2);
  // Rank 0 has the planes, and rank 1 one G vector on every stick.
  const Dims n{512, 512, 540};
  Problem p{.n = n, .whole = {}, .kind = FERRY_PW_COMPLEX};
  p.plane_count = world().rank == 0 ? n[2] : 0;
  for (int32_t at = 0; world().rank == 1 && at < n[0] * n[1]; ++at) {
    p.mine.push_back({at % 512, at / 512, at % 540});
  }
  const OwnedPlan plan = p.plan();
  const Values given = white_noise(p.mine.size(), 1);
  Values found(given.size());
  ferry::Buffer<Complex> slab(p.slab_points());
  watch = {};
  require_success(ferry_mpi_backward(plan.get(), given.data(), slab.data(), 1, nullptr));
  require_success(ferry_mpi_forward(plan.get(), slab.data(), found.data(),
                                    1 / static_cast<double>(points(n)), nullptr));
  CHECK(watch.bytes_sent == 16 * points(n));
  if (world().rank == 1) {
    CHECK(rms_error(found, given) <= tolerance * rms(given));
    return;
  }
  // The last point lies past 2^31 bytes, and is summed from the definition.
  const Values coefficients = white_noise(n[0] * n[1], 1);
  std::complex<long double> sum = 0;
  for (int32_t at = 0; at < n[0] * n[1]; ++at) {
    const long double turns = (((at % 512) + (at >> 9)) / 512.0L) + (at % 540 / 540.0L);
    sum += std::complex<long double>(coefficients[at]) * std::polar(1.0L, -2 * M_PIl * turns);
  }
  CHECK(std::abs(*(slab.end() - 1) - Complex(sum)) <= 4 * tolerance * 512 * rms(coefficients));
}
