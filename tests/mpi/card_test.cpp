// The last rank's card refuses a context, or dies at each of its vendor calls in turn. The job goes
// on.
#include <mpi.h>

#include "mpi/world.hpp"
#include "sim/fixture.hpp"
#include "support/caught_errors.hpp"

using namespace ferry::test;

namespace {

constexpr Dims n{4, 3, 4};
constexpr int64_t bands = 3;

enum class Use : uint8_t { round_trip, apply, density, convolve, exchange };

constexpr std::array uses{std::pair{Use::round_trip, "slabs"}, std::pair{Use::apply, "slabs"},
                          std::pair{Use::apply, "bands"},      std::pair{Use::density, "slabs"},
                          std::pair{Use::density, "bands"},    std::pair{Use::convolve, "slabs"},
                          std::pair{Use::exchange, "slabs"},   std::pair{Use::exchange, "bands"}};

// This rank's part of some bands whose list holds every cell, on the list and on the grid.
struct Waves {
  explicit Waves(const Problem &problem) : density(problem.slab_points()) {
    for (int64_t band = 0; band < bands; ++band) {
      const Values whole = white_noise(problem.whole.size(), band + 1);
      const Values list = problem.list_of(whole);
      const Values grid =
          problem.slab_of(expected_grid(whole, n, problem.whole, problem.kind, 1).values);
      lists.insert(lists.end(), list.begin(), list.end());
      grids.insert(grids.end(), grid.begin(), grid.end());
      for (size_t at = 0; at < grid.size(); ++at) density[at] += std::norm(grid[at]);
    }
  }

  Values lists;
  Values grids;
  Values density;
};

// Makes a plan, and one call that adds to its output. It gives the relative error.
double error_of(Use use, const Problem &problem, const Waves &waves, ferry_memtype type) {
  const int64_t count = std::ssize(problem.mine);
  const int64_t slab = problem.slab_points();
  const double scale = 1 / static_cast<double>(points(n));
  const Values &given = use >= Use::convolve ? waves.grids : waves.lists;
  const std::vector<double> ones(points(n), 1);
  ferry::Buffer<Complex> fields(given.size(), type);
  ferry::Buffer<Complex> grids(waves.grids.size(), type);
  ferry::Buffer<double> density(slab, type);
  std::ranges::copy(given, fields.begin());
  std::ranges::transform(waves.density, density.begin(), [](Complex x) { return x.real(); });
  const OwnedPlan plan = problem.plan();
  const auto in_place = [&](auto &to, int64_t distance) {
    to.count = bands, to.input = to.output = fields.data(), to.keep = 1;
    to.input_distance = to.output_distance = distance;
  };
  using ferry::detail::describe;
  if (use == Use::round_trip) {
    require_success(ferry_mpi_backward_many(plan.get(), bands, fields.data(), count, grids.data(),
                                            slab, 2, nullptr));
    require_success(ferry_mpi_forward_many(plan.get(), bands, grids.data(), slab, fields.data(),
                                           count, scale, nullptr));
  } else if (use == Use::apply) {
    const auto args = describe<ferry_apply_args>(
        [&](auto &to) { in_place(to, count), to.potential = ones.data(); });
    require_success(ferry_mpi_apply(plan.get(), &args, scale, nullptr));
  } else if (use == Use::convolve) {
    const auto args = describe<ferry_convolve_args>(
        [&](auto &to) { in_place(to, slab), to.kernel = ones.data(); });
    require_success(ferry_mpi_convolve(plan.get(), &args, scale, nullptr));
  } else if (use == Use::exchange) {
    std::ranges::copy(given, grids.begin());
    const auto args = describe<ferry_exchange_args>([&](auto &to) {
      in_place(to, slab), to.input = grids.data(), to.kernel = ones.data(), to.with_itself = 1;
    });
    require_success(ferry_mpi_exchange(plan.get(), &args, scale, nullptr));
    Values expected = given;
    for (size_t at = 0; at < given.size(); ++at) expected[at] *= 1.0 + waves.density[at % slab];
    return rms_difference({fields.begin(), fields.end()}, expected) / rms(expected);
  } else {
    const auto args = describe<ferry_density_args>([&](auto &to) {
      to.count = bands, to.input = fields.data(), to.input_distance = count,
      to.density = density.data();
    });
    require_success(ferry_mpi_add_density(plan.get(), &args, 1, nullptr));
    return rms_difference({density.begin(), density.end()}, scaled(waves.density, 2)) /
           rms(waves.density);
  }
  return rms_difference({fields.begin(), fields.end()}, scaled(given, 2)) / rms(given);
}

// Says whether the card has died. A reset then gives the next round a new one.
bool dies_at(int64_t call, const std::function<double()> &error) {
  CAPTURE(call);
  const CaughtErrors log;
  {
    const ferry::Buffer<char> context(1, FERRY_MEMORY_DEVICE);
    machine().counters.calls = 0;
    if (is_culprit()) machine().dying_call = call;
    CHECK(error() <= 8 * tolerance);
  }
  require_success(ferry_finalize());
  int has_died = machine().is_dead ? 1 : 0;
  const std::string text = log.text();
  INFO(text);
  CHECK(text.find("ferry ") == text.rfind("ferry "));
  CHECK(text.find("ferry error") == std::string::npos);
  if (is_culprit()) ferry::gpu::sim::reset_device();
  MPI_Allreduce(MPI_IN_PLACE, &has_died, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return has_died != 0;
}

}  // namespace

// A trial makes hundreds of vendor calls, so with trials it takes fewer of them.
TEST_CASE("wherever one rank's card dies, every rank gets the right answer", "[dying]") {
  world();
  const int64_t usual = std::getenv("FERRY_TEST_SAMPLE") != nullptr ? 7 : 1;
  const int64_t step = std::getenv("FERRY_VERIFY") == std::string("off") ? usual : 23;
  const Problem problem = Problem::proposed(n, whole_box(n), FERRY_PW_COMPLEX);
  const Waves waves(problem);
  for (const auto &[use, schedule] : uses) {
    CAPTURE(use, schedule);
    const Setting setting = on_schedule(schedule);
    int64_t call = 1;
    const auto error = [&, use = use] {
      return error_of(use, problem, waves, call % 3 == 0 ? FERRY_MEMORY_PINNED : FERRY_MEMORY_HOST);
    };
    while (dies_at(call, error)) call += step;
    CHECK(call > 20);
  }
}

TEST_CASE("where one rank's card refuses a context, every rank gets the right answer", "[busy]") {
  world();
  const CaughtErrors log;
  const Problem problem = Problem::proposed(n, whole_box(n), FERRY_PW_COMPLEX);
  const Waves waves(problem);
  for (const auto &[use, schedule] : uses) {
    CAPTURE(use, schedule);
    const Setting setting = on_schedule(schedule);
    for (const ferry_memtype type : {FERRY_MEMORY_HOST, FERRY_MEMORY_PINNED})
      CHECK(error_of(use, problem, waves, type) <= 8 * tolerance);
  }
  const std::string text = log.text();
  INFO(text);
  CHECK(text.find("ferry ") == text.rfind("ferry "));
  CHECK((text.find("refuses a context") != std::string::npos) == is_culprit());
}
